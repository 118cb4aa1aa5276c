"""Telling the files that this tool wrote by their first lines."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from slhcat_kg.formats.files import require_writable
from slhcat_kg.formats.kinds import FileKind, kind_of
from slhcat_kg.formats.mappings.decisions import FORMAT_NOTE
from slhcat_kg.formats.tables.labels import LabelRow
from slhcat_kg.formats.tables.queue import require_no_answers
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.settings import DEFAULT_DECISIONS

_HEAD_BYTES, _HEADER_LENGTH = 2**16, 300
_OF_A_QUEUE = {"subject_id", "subject_label", "class"}


def head_of(path: Path) -> str:
    """On one line, since YAML folds long ones."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).decode(errors="replace").replace("\0", "")  # of UTF-16
    except OSError:
        return ""
    return " ".join(head.replace("\n#", " ").split())


def is_result(path: Path) -> bool:
    """Of `align`, `match` or `export`. The Alignment format has no place to say so."""
    head = head_of(path)
    if path.suffix.lower() == ".rdf" and head:
        return kind_of(path) is FileKind.ALIGNMENT
    return "sourceFile" in head and "mapping_tool" in head


def require_replaceable(
    path: Path, inputs: Iterable[Path], carried_over: Iterable[LabelRow] = ()
) -> None:
    require_writable(path, inputs)
    if path.is_file() and set(re.findall(r"\w+", head_of(path)[:_HEADER_LENGTH])) >= _OF_A_QUEUE:
        require_no_answers(path, carried_over)
    if is_decisions_file(path):
        raise InputError("holds a curator's verdicts", hint="write to another file", path=path)


def require_all_replaceable(paths: Sequence[Path], inputs: Sequence[Path]) -> None:
    for path in paths:
        require_replaceable(path, inputs)
        if [other.resolve() for other in paths].count(path.resolve()) > 1:
            raise InputError("is named for two outputs", hint="give each its own file", path=path)


def is_decisions_file(path: Path) -> bool:
    """One that is typed has no note, and goes by its name."""
    return path.is_file() and (path.name == DEFAULT_DECISIONS.name or FORMAT_NOTE in head_of(path))
