"""Tables without a header row, whose shape alone shows their tree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from slhcat_kg.formats.tables.lines import Lines
from slhcat_kg.formats.tables.quoting import split_line
from slhcat_kg.formats.taxonomies.paths import is_id
from slhcat_kg.formats.taxonomies.rows import STEP, NameRow, keys_of
from slhcat_kg.model.progress import log

_SAMPLE = 50  # lines


def ids_and_paths(lines: Lines, path: Path) -> list[NameRow]:
    """An id and then a path, in one cell or in many, as in Google's spreadsheet. Or no rows."""
    rows = []
    for index, (first, *others) in _filled_rows(lines):
        steps = list(takewhile(bool, others))
        if not (steps and is_id(first)) or first.isalpha() or any(others[len(steps) :]):
            return []
        rows.append(NameRow(lines.numbers[index], STEP.join(steps), first))
    paths = [keys_of(row.name) for row in rows]
    roots = Counter(steps[0] for steps in paths)
    under_shared = sum(len(steps) > 1 and roots[steps[0]] > 1 for steps in paths)
    ids = {row.id for row in rows}
    has_parent_ids = any(steps[-1] in ids for steps in paths)
    is_tree = 2 * under_shared > sum(len(steps) > 1 for steps in paths)
    if not is_tree or has_parent_ids or len(ids) < len(rows):
        return []
    log.info("%s: has no header row, and is read as ids and their paths", path.name)
    return rows


def staircase_as_outline(lines: Sequence[str]) -> list[str]:
    """If each row has one cell, in the column of its level, lines indented as far. Or no lines."""
    outline = [""] * len(lines)
    for index, cells in _filled_rows(lines):
        if sum(map(bool, cells)) > 1:
            return []
        outline[index] = "\t".join(cells).rstrip()
    return outline if any(line.startswith("\t") for line in outline) else []


def _filled_rows(lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each with its index."""
    indexed = [(index, line) for index, line in enumerate(lines) if not line.startswith("#")]
    start = [line for _, line in indexed[:_SAMPLE]]
    separator = max("\t;,", key=lambda sign: sum(sign in line for line in start))
    for index, line in indexed:
        if any(cells := [cell.strip() for cell in split_line(line, separator)]):
            yield index, cells
