"""UMLS's MRCONSO.RRF: two codes that share a concept are equivalent."""

import difflib
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from slhcat_kg.formats.files import text_lines
from slhcat_kg.model.errors import SKIP_HINT, InputError
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.progress import log

MAX_CODES_PER_CONCEPT = 1000  # of one source; the mappings are all pairs of them

_COLUMNS = 18
_CUI, _SAB, _CODE, _STR, _SUPPRESS = 0, 11, 13, 14, 16


@dataclass(frozen=True)
class UmlsSource:
    name: str  # its abbreviation in UMLS, such as FMA
    join: Callable[[str, Collection[str]], str | None]  # from a code and its names to an IRI
    is_known: Callable[[str], bool] | None = None  # whether the ontology has an IRI
    by_concept: bool = False  # whether a concept's identifier stands for the code


def umls_mappings(
    path: Path, sources: Sequence[UmlsSource], skipped_lines: list[int] | None = None
) -> Iterator[Mapping]:
    """The join runs in a temporary database on disk, so the file may have any size and order."""
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE atom (side, code, concept, name)")
        database.execute("CREATE TABLE joined (side, concept, iri)")
        atoms = _atoms(path, sources, skipped_lines)
        database.executemany("INSERT INTO atom VALUES (?, ?, ?, ?)", atoms)
        database.execute(
            "CREATE TABLE shared AS SELECT concept FROM atom GROUP BY concept "
            "HAVING min(side) < max(side)"
        )
        for side, source in enumerate(sources):
            rows = database.execute(
                "SELECT code, concept, name FROM atom WHERE side = ? AND concept IN shared "
                "ORDER BY code",
                [side],
            )
            joined = ((side, *pair) for pair in _joined(rows, source, path))
            database.executemany("INSERT INTO joined VALUES (?, ?, ?)", joined)
        crowded = database.execute(
            "SELECT concept FROM joined GROUP BY concept, side HAVING count(*) > ?",
            [MAX_CODES_PER_CONCEPT],
        ).fetchone()
        if crowded:
            problem = f"{crowded[0]} has over {MAX_CODES_PER_CONCEPT:,} codes of one source"
            raise InputError(problem, path=path)
        database.execute("CREATE INDEX by_concept ON joined (concept, side)")
        for subject, value in database.execute(
            "SELECT DISTINCT a.iri, b.iri FROM joined a JOIN joined b USING (concept) "
            "WHERE a.side = 0 AND b.side = 1 ORDER BY 1, 2"
        ):
            yield Mapping(subject, Relation.EQUIVALENT.value, value)


def _atoms(
    path: Path, sources: Sequence[UmlsSource], skipped_lines: list[int] | None
) -> Iterator[tuple[int, str, str, str]]:
    sides = {source.name.upper(): side for side, source in enumerate(sources)}
    seen = set()
    for number, line in enumerate(text_lines(path), 1):
        cells = line.split("|")  # there is no quoting
        if len(cells) - (len(cells) > _COLUMNS and not cells[-1].strip()) != _COLUMNS:
            if not line.strip():
                continue
            if skipped_lines is None:
                problem = f"not a line of MRCONSO.RRF, which has {_COLUMNS} columns"
                raise InputError(problem, hint=SKIP_HINT.format("line"), path=path, line=number)
            skipped_lines.append(number)
            continue
        seen.add(source := cells[_SAB].upper())
        if source in sides and cells[_SUPPRESS] not in ("O", "E", "Y"):
            code = cells[_CUI if sources[sides[source]].by_concept else _CODE]
            if code not in ("", "NOCODE"):
                yield sides[source], code, cells[_CUI], cells[_STR]
    for name in sides:
        if name not in seen:
            alike = difflib.get_close_matches(name, seen, 10, cutoff=0)
            hint = f"its sources include {', '.join(alike)}"
            raise InputError(f"no line is from the source {name}", hint=hint, path=path)


def _joined(rows: sqlite3.Cursor, source: UmlsSource, path: Path) -> Iterator[tuple[str, str]]:
    codes, failures, example = 0, 0, ""
    for code, group in groupby(rows, itemgetter(0)):
        atoms = list(group)
        iri = source.join(code, {name for _, _, name in atoms})
        codes += 1
        if iri is None or (source.is_known and not source.is_known(iri)):
            failures += 1
            example = example or f" (such as {iri or code}, {atoms[0][2]!r})"
        if iri is not None:
            yield from {(concept, iri) for _, concept, _ in atoms}
    note = "%s: %d of the %d mapped codes of %s did not join the ontology%s"
    if failures:
        log.warning(note, path.name, failures, codes, source.name, example)
    else:
        log.info("%s: %s has %d mapped codes", path.name, source.name, codes)
