"""Patterns that a curator has rejected, in a table with the columns pattern and property."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.enrich.names import OTHER, SLOT, words_of
from slhcat_kg.formats.display import inert, unguarded
from slhcat_kg.formats.files import read_text
from slhcat_kg.formats.own_files import head_of
from slhcat_kg.formats.tables.reader import parse_table, read_table
from slhcat_kg.formats.versions import noted_format, require_format
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.progress import log
from slhcat_kg.model.settings import DEFAULT_REJECTED
from slhcat_kg.model.vocabulary import expanded

FORMAT_NOTE, FORMAT_VERSION = "slhcat-kg rejected patterns, format", 1  # also without the note


class Rejection(NamedTuple):
    pattern: str  # a name, in which {} and * stand for any words
    property: str  # an IRI, a prefixed name, or a local name for every vocabulary

    def is_about(self, iri: str) -> bool:
        name = self.property.strip("<>")
        return iri == (expanded(name) or name) or local_name(iri) == name


def table_in_use(named: str | PathLike[str] | None, is_added_to: bool) -> Path | None:
    if named:
        return Path(named)
    return DEFAULT_REJECTED if is_added_to or DEFAULT_REJECTED.exists() else None


def holds_rejections(path: Path) -> bool:
    """One that is typed has no note, and goes by its name, as does one that is yet to be made."""
    return path.name == DEFAULT_REJECTED.name or (path.is_file() and FORMAT_NOTE in head_of(path))


def read_rejections(path: Path) -> list[Rejection]:
    version = noted_format(FORMAT_NOTE, read_text(path))
    require_format("the rejected patterns have", version, FORMAT_VERSION, path)
    found = []
    for line, cells, *_ in read_table(path, Rejection._fields):
        found.append(Rejection(unguarded(cells["pattern"]), cells["property"]))
        if not all(found[-1]):
            raise InputError("a row needs a pattern and a property", path=path, line=line)
    return found


def with_rejections(path: Path, added: Sequence[Rejection]) -> bytes:
    """The file's content with further rows. Its own rows, columns and comments stay."""
    text = f"# {FORMAT_NOTE} {FORMAT_VERSION}\npattern\tproperty\n"
    columns, separator = list(Rejection._fields), "\t"
    if path.exists():
        table, text = parse_table(path, Rejection._fields), read_text(path).rstrip("\r\n") + "\n"
        columns, separator = list(table.header), table.separator
    rows = io.StringIO()
    writer = csv.DictWriter(rows, columns, delimiter=separator, lineterminator="\n")
    writer.writerows({"pattern": inert(one.pattern), "property": one.property} for one in added)
    return (text + rows.getvalue()).encode()


class Rejections:
    """A rejection holds for every category whose name fits, whatever the evidence for its axiom."""

    def __init__(
        self, rejections: Iterable[Rejection], properties: Iterable[str], same: Mapping[str, str]
    ) -> None:
        self._patterns = defaultdict(list)
        iris = {iri: iri for iri in properties}
        iris |= {alias: iri for alias, iri in same.items() if iri in iris}
        for one in rejections:
            if not (meant := list(filter(one.is_about, iris))) and iris:
                log.warning("“%s” is rejected for %s, which no fact uses", *one)
            for iri in meant:
                self._patterns[iris[iri]].append(_words(one.pattern))

    def __call__(self, name: str, iri: str) -> bool:
        return any(_fits(_words(name), pattern) for pattern in self._patterns.get(iri, ()))


def _words(text: str) -> list[str]:
    return [word.lower().rstrip(",") for word in words_of(text)]


def _fits(words: Sequence[str], pattern: Sequence[str]) -> bool:
    """
    >>> [_fits(name.split(), ["{}", "births"]) for name in ("1 bc births", "births")]
    [True, False]
    """
    ends = {0}  # how many words the pattern so far may have taken
    for part in pattern:
        if part in (SLOT, OTHER) and ends:
            ends = set(range(min(ends) + 1, len(words) + 1))
        else:
            ends = {end + 1 for end in ends if end < len(words) and words[end] == part}
    return len(words) in ends
