"""Paths as people write them: with other separators than " > ", and with an id in front."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from slhcat_kg.formats.taxonomies.rows import (
    IRI,
    PATH_STEP,
    STEP,
    NameRow,
    is_path,
    key_of,
    one_step,
)

_ARROW = r"(?:->|=>|>>|[>»›→])(?![=\d_])"  # noqa: RUF001
_SEPARATORS = (_ARROW, "::", " / ", r"\\", r"\|", "/")
_SIGN = re.compile(r"(?<!\w)(\w*) ?>[ _](?=(\W?\w*))")  # with the words around it
_ID_FIRST = re.compile(r"(\S+?)(?:\s+[-–—:|]|:)\s+(\S.*)")
_ID = re.compile(r"\S*\d\S*|[a-z]{1,3}")
_SAYS_IDS = re.compile(r"#\s*(google_product_taxonomy|format:.*id)", re.IGNORECASE)


def as_paths(
    cells: Sequence[str], rows: Sequence[NameRow] = (), *, is_declared: bool = False
) -> Sequence[str]:
    """With " > " between their steps. Unless declared paths, they or `rows` must show it.

    >>> as_paths(["Men>Hats", "Men>Shoes"]), as_paths(["Audio", "Audio/Video"])
    (['Men > Hats', 'Men > Shoes'], ['Audio', 'Audio/Video'])
    """
    if signs := {m.groups() for r in rows if ">_" in r.name for m in _SIGN.finditer(r.name)}:
        cells = [
            _SIGN.sub(lambda m: one_step(m[0]) if m.groups() in signs else m[0], cell)
            for cell in cells
        ]
    whole = "\n".join(cells)
    for separator in () if any(map(is_path, cells)) or IRI.match(whole) else _SEPARATORS:
        if re.search(separator, whole):
            names = {key_of(row.name) for row in rows}
            edges = {(key_of(r.parent).strip("/"), key_of(r.name)) for r in rows if r.parent}
            paths = [_steps(cell, separator, names) for cell in cells]
            has_edge = edges and any(edges & {*pairwise(map(key_of, steps))} for steps in paths)
            if is_declared or has_edge or _is_tree(paths, needs_rows=separator != _ARROW):
                return [STEP.join(steps) for steps in paths]
    return cells


def _steps(cell: str, separator: str, names: Collection[str]) -> list[str]:
    """One of `names`, such as HIV/AIDS, stays whole."""
    first, *rest = [cell] if key_of(cell) in names else re.split(f"({separator})", cell)
    steps = [first]
    for sign, step in zip(rest[::2], rest[1::2], strict=True):
        is_one = names and key_of(joined := steps[-1] + sign + step) in names
        steps[-1:] = [joined] if is_one else [steps[-1], step]
    return [step.strip() for step in steps if step.strip()]


def _is_tree(paths: Sequence[list[str]], needs_rows: bool) -> bool:
    deep = [steps for steps in paths if len(steps) > 1]
    if needs_rows:  # names hold slashes too
        listed = set(map(tuple, paths))
        return 2 * len(deep) > len(paths) and all(tuple(steps[:-1]) in listed for steps in deep)
    roots = Counter(steps[0] for steps in paths if steps)
    return 2 * sum(roots[steps[0]] > 1 for steps in deep) > len(deep)


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text) or IRI.fullmatch(text))


def with_leading_ids(rows: list[NameRow], first_lines: Sequence[str] = ()) -> list[NameRow]:
    """Split "2 - Garden > Tools", as Google and Shopify write it, but not "100 - 200 m races"."""
    split = []
    for row in rows:
        found = None if row.id else _ID_FIRST.fullmatch(row.name)
        split.append(row._replace(id=found[1], name=found[2]) if found and is_id(found[1]) else row)
    changed = {(new.id, new.name) for new, old in zip(split, rows, strict=True) if new is not old}
    if 2 * len(changed) <= len({row.name for row in rows}):
        return rows
    ids, names = map(set, zip(*changed, strict=True))
    if any(map(_SAYS_IDS.match, first_lines)) or all(map(IRI.fullmatch, ids)):
        return split
    is_one_to_one = min(len(ids), len(names)) >= 0.7 * len(changed)
    are_ranges = all(name[0].isdigit() for name in names)
    has_paths = any(map(is_path, as_paths(sorted(names))))
    return split if has_paths and is_one_to_one and not are_ranges else rows


def with_parent_paths(rows: Sequence[NameRow]) -> list[NameRow]:
    """Women/Shoes is a path where the table has Women. "|" parts several parents."""
    ids = {row.id for row in rows}
    cells = [c for row in rows for c in (row.parent, row.name) if c not in ids and "|" not in c]
    tops = set(map(key_of, cells))
    paths = {
        cell: path
        for cell, path in zip(cells, as_paths(cells, rows), strict=True)
        if cell != path and (">" in cell or key_of(path.split(STEP)[0]) in tops)
    }
    return [r._replace(parent=paths[r.parent]) if r.parent in paths else r for r in rows]


def with_paths(rows: Sequence[NameRow]) -> list[NameRow]:
    """Beside "Age < 18", "Age > 65" is no path."""
    names = [row.name for row in rows]
    if compared := {found[0] for name in names if (found := re.match(".* (?=[<≤≥])", name))}:
        names = [
            PATH_STEP.sub(lambda m: ">_" if m.string[: m.start()] in compared else m[0], name)
            for name in names
        ]
    return [r._replace(name=name) for r, name in zip(rows, as_paths(names), strict=True)]
