"""What every list, outline and table of names is read as: a row for each class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.tables.numbers import number_in
from slhcat_kg.model.errors import InputError

STEP = " > "
MOST_STEPS = 100
NO_PARENT = frozenset({"0", "-1", "-", "null", "none", "n/a", "#n/a", "na", "nan", ""})
IRI = re.compile(r"<?((?:[a-z]+://|urn:)[^<>]+)>?")
PATH_STEP = re.compile(r"(?<=\s)>\s+")
_COMPARISON = re.compile(r"[^>]*> \W?(?!(19|20)\d\d)\d[^>]*")  # a year is more likely a step
_OTHER_NUMBER = re.compile(r"\d(\.\d+)?E\+0\d|[\uff10-\uff19]{1,9}")  # longer ones were rounded
_SEVERAL = re.compile(r"[|;\n]")
_PREFIX = re.compile(r":?category\s*:\s*", re.IGNORECASE)


class NameRow(NamedTuple):
    line: int
    name: str  # or a path
    id: str = ""
    parent: str = ""
    members: str = ""
    synonyms: str = ""


def tidy(name: str) -> str:
    """
    >>> tidy(" Category:Lakes_of  Finland")
    'Lakes of Finland'
    """
    name = " ".join(unicodedata.normalize("NFC", name).replace("_", " ").split())
    return name[prefix.end() :] if (prefix := _PREFIX.match(name)) else name


def spelt(name: str) -> str:
    """A spreadsheet writes the numbers of a column with gaps as 1.0, or if told so as 1E+00."""
    name = tidy(name)
    if _OTHER_NUMBER.fullmatch(name) and (number := number_in(name)).is_integer():
        return str(int(number))
    return name[:-2] if name.endswith(".0") and name[:-2].isdecimal() else name


@lru_cache(maxsize=4096)  # the upper steps of paths come again and again
def key_of(name: str) -> str:
    return spelt(name).casefold()


def steps_of(path: str) -> list[str]:
    return [tidy(step) for step in PATH_STEP.split(path)]


def keys_of(path: str) -> tuple[str, ...]:
    return tuple(map(key_of, PATH_STEP.split(path)))


def ways_to_steps(paths: Iterable[tuple[str, ...]]) -> Counter[str]:
    """For each step, how many different starts of the paths end in it."""
    return Counter(way[-1] for way in {p[:n] for p in paths for n in range(1, len(p) + 1)})


def is_path(name: str) -> bool:
    return ">" in name and PATH_STEP.search(name) is not None


def one_step(name: str) -> str:
    """No path is split at ">_", and `tidy` gives the space back."""
    return re.sub(r">\s+", ">_", name) if ">" in name else name


def with_whole_names(rows: Sequence[NameRow], parents: Sequence[object]) -> list[NameRow]:
    """Where parents give the tree, "Age > 65" is a name. "Men > Hats" is a path if Men is there."""
    signed = {row.name for row in rows if is_path(row.name)}
    known = {keys_of(text)[-1] for row in rows for text in (row.name, row.parent) if signed}
    paths = {name for name in signed if keys_of(name)[-2] in known}
    paths = set() if all(map(_COMPARISON.fullmatch, paths)) else paths
    return [
        row._replace(name=one_step(row.name))
        if row.name not in paths and (parent is not None or _COMPARISON.fullmatch(row.name))
        else row
        for row, parent in zip(rows, parents, strict=True)
    ]


def values_of(cell: str) -> list[str]:
    return [value.strip() for value in _SEVERAL.split(cell) if value.strip()]


def nested(rows: Sequence[NameRow], parents: Sequence[int | None], path: Path) -> list[NameRow]:
    """With paths for names. `parents` has the index of each row's parent."""
    rows, paths = with_whole_names(rows, parents), []
    for row, parent in zip(rows, parents, strict=True):
        steps = [row.name]
        while parent is not None:
            steps.append(rows[parent].name)
            parent = parents[parent]
            if len(steps) > MOST_STEPS:
                problem = f"the name lies over {MOST_STEPS} levels deep"
                raise InputError(problem, path=path, line=row.line)
        # A path that starts at the top says again what lies above it.
        top = keys_of(steps[-1])[0] if any(map(is_path, steps)) else None
        ends = (n for n, step in enumerate(steps, 1) if is_path(step) and keys_of(step)[0] == top)
        paths.append(STEP.join(reversed(steps[: next(ends, None)])))
    return placed(rows, paths)


def placed(rows: Sequence[NameRow], paths: Sequence[str]) -> list[NameRow]:
    """With paths for names. A name that lies in one place only stays its class's id."""
    places = [keys_of(path) for path in paths]
    uses = ways_to_steps(places)
    ids: dict[tuple[str, ...], str] = {}
    for row, place in zip(rows, places, strict=True):
        if len(place) > 1 and uses[place[-1]] == 1 and not is_path(row.name):
            ids.setdefault(place, row.name)
    return [
        row._replace(name=path, id=row.id or ids.get(place, ""))
        for row, path, place in zip(rows, paths, places, strict=True)
    ]
