"""The sheets of .xlsx and .ods files, as lines of tab-separated text."""

import io
import json
import re
import subprocess
import sys
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from slhcat_kg.formats.compression import open_archive
from slhcat_kg.formats.files import CHUNK_BYTES, MAX_TEXT_BYTES, once_per_state, read_chunks
from slhcat_kg.formats.tables import workbook_worker as worker
from slhcat_kg.formats.tables.lines import Lines
from slhcat_kg.model.errors import InputError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
_LONGEST_CELL = 2**16  # bytes; Excel allows a formula 8,192 characters
_FORMULA_WITHOUT_RESULT = re.compile(
    rb'<c r="(\w+)"(?![^>]* t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


@partial(once_per_state, kept=2)
def read_workbook(path: Path) -> dict[str, Lines]:
    """The visible sheets that hold anything, by name. A line's number is that of its row."""
    content = b"".join(read_chunks(path, MAX_TEXT_BYTES))
    with open_archive(io.BytesIO(content), path) as archive:
        _require_results(archive, path)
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


def _require_results(archive: ZipFile, path: Path) -> None:
    """A program may write formulas and leave them to Excel. Calamine reads those as empty cells."""
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        with suppress(BadZipFile, zlib.error), archive.open(name) as sheet:  # calamine names damage
            earlier = b""
            while chunk := sheet.read(CHUNK_BYTES):
                if found := _FORMULA_WITHOUT_RESULT.search(earlier + chunk):
                    problem = f"the formula in {found[1].decode()} has no saved result"
                    raise InputError(problem, hint="open the workbook and save it again", path=path)
                earlier = chunk[-_LONGEST_CELL:]
