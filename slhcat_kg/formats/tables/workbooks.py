"""The sheets of .xlsx and .ods files, as lines of tab-separated text."""

import io
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

from slhcat_kg.formats.compression import open_archive
from slhcat_kg.formats.files import MAX_TEXT_BYTES, once_per_state, read_chunks
from slhcat_kg.formats.tables import workbook_worker as worker
from slhcat_kg.formats.tables.lines import Lines
from slhcat_kg.model.errors import InputError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")


@partial(once_per_state, kept=2)
def read_workbook(path: Path) -> dict[str, Lines]:
    """The visible sheets that hold anything, by name. A line's number is that of its row."""
    content = b"".join(read_chunks(path, MAX_TEXT_BYTES))
    open_archive(io.BytesIO(content), path).close()
    command = [sys.executable, "-P", worker.__file__, str(MAX_TEXT_BYTES)]
    done = subprocess.run(command, input=content, capture_output=True)
    said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
    if done.returncode == 1 and "MemoryError" not in said:
        raise InputError(f"the workbook cannot be read: {said}", path=path)
    if done.returncode:
        limits = f"{worker.MAX_MEMORY >> 30} GiB of memory or {MAX_TEXT_BYTES >> 20} MiB of text"
        hint = "delete any stray cells far from the table, or save the sheet as CSV"
        raise InputError(f"the workbook needs over {limits}", hint=hint, path=path)
    if not (sheets := json.loads(done.stdout)):
        raise InputError("the workbook has no visible sheet with anything on it", path=path)
    return {name: Lines(texts, numbers) for name, (texts, numbers) in sheets.items()}
