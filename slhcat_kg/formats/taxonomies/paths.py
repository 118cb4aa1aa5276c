"""Paths as people write them: with other separators than " > ", and with an id in front."""

import re
from collections import Counter
from collections.abc import Sequence

from slhcat_kg.formats.taxonomies.rows import IRI, STEP, NameRow, is_path, keys_of

_ARROW = re.compile(r"(?:->|=>|>>|[>»›→])(?![=\d])")  # noqa: RUF001
_OTHER_SEPARATORS = ("::", " / ", "\\", "|", "/")
_ID_FIRST = re.compile(r"(\S+?)(?:\s+[-–—:|]|:)\s+(\S.*)")
_ID = re.compile(r"\S*\d\S*|[a-z]{1,3}")
_SAYS_IDS = re.compile(r"#\s*(google_product_taxonomy|format:.*id)", re.IGNORECASE)


def as_paths(cells: Sequence[str], *, is_declared: bool = False) -> Sequence[str]:
    """With " > " between their steps. Unless the header declares them paths, they must show it.

    >>> as_paths(["Men>Hats", "Men>Shoes"]), as_paths(["Audio", "Audio/Video"])
    (['Men > Hats', 'Men > Shoes'], ['Audio', 'Audio/Video'])
    """
    if any(map(is_path, cells)):
        return cells
    whole = "\n".join(cells)
    for separator in (_ARROW, *(re.compile(re.escape(other)) for other in _OTHER_SEPARATORS)):
        if separator.search(whole) and not IRI.match(whole):
            paths = [[s.strip() for s in separator.split(cell) if s.strip()] for cell in cells]
            if is_declared or _is_tree(paths, needs_rows=separator is not _ARROW):
                return [STEP.join(steps) for steps in paths]
    return cells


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
    has_paths = any(len(keys_of(path)) > 1 for path in as_paths(sorted(names)))
    return split if has_paths and is_one_to_one and not are_ranges else rows


def with_paths(rows: Sequence[NameRow]) -> list[NameRow]:
    names = as_paths([row.name for row in rows])
    return [r if r.name == n else r._replace(name=n) for r, n in zip(rows, names, strict=True)]
