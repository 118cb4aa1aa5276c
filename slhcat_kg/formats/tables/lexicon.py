"""The lexicon's two tables, as files."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.files import once_per_state
from slhcat_kg.formats.tables.numbers import number_in
from slhcat_kg.formats.tables.reader import Row, read_table
from slhcat_kg.model.errors import InputError

DEFAULT_CONFIDENCE = 0.95


class LexiconRow(NamedTuple):
    line: int
    phrase: str
    classes: list[str]  # as written, in order of preference; empty for "none"
    confidence: float
    cues: list[str]


@partial(once_per_state, kept=4)
def read_lexicon(path: Path) -> Sequence[LexiconRow]:
    rows = [_entry(row, path) for row in read_table(path, ["phrase", "class"])]
    if not rows:
        raise InputError("the lexicon has no rows", path=path)
    return rows


def read_fields(path: Path) -> list[tuple[str, list[str]]]:
    return [(row.cells["field"], _cues(row)) for row in read_table(path, ["field", "cues"])]


def is_pattern(cue: str) -> bool:
    return len(cue) > 2 and cue[0] == cue[-1] == "/"


def _cues(row: Row) -> list[str]:
    cell = row.cells.get("cues", "")
    return [cell] if is_pattern(cell) else [cue.strip() for cue in cell.split("|") if cue.strip()]


def _entry(row: Row, path: Path) -> LexiconRow:
    phrase, classes = row.cells["phrase"], row.cells["class"]
    if not phrase or not classes:
        hint = "write none as the class of a phrase that should get no mapping"
        raise InputError("a row needs a phrase and a class", hint=hint, path=path, line=row.line)
    written = row.cells.get("confidence", "")
    confidence = number_in(written) if written else DEFAULT_CONFIDENCE
    if not 0 <= confidence <= 1:
        problem = f"the confidence {written!r} is not a number from 0 to 1"
        raise InputError(problem, path=path, line=row.line)
    names = [] if classes.lower() == "none" else classes.split()
    cues = _cues(row)
    for pattern in filter(is_pattern, cues):
        try:
            re.compile(pattern[1:-1])
        except re.error as error:
            problem = f"the cue {pattern} is no regular expression: {error.msg}"
            raise InputError(problem, path=path, line=row.line) from None
    return LexiconRow(row.line, phrase, names, confidence, cues)
