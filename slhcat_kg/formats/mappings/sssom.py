"""Reading SSSOM, as a table or as JSON."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence, Set
from collections.abc import Mapping as Map
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pyoxigraph import NamedNode

from slhcat_kg.formats.compression import format_suffix
from slhcat_kg.formats.display import inert, unguarded
from slhcat_kg.formats.mappings import sssom_metadata as metadata
from slhcat_kg.formats.mappings.prefixes import BUILT_IN_PREFIXES
from slhcat_kg.formats.mappings.sssom_json import JSON_SUFFIXES, json_table
from slhcat_kg.formats.mappings.sssom_slots import FIELDS, PROPAGATED, REFERENCES, VERSIONS, is_iri
from slhcat_kg.formats.tables.numbers import number_in
from slhcat_kg.formats.tables.reader import Row, Table, parse_table
from slhcat_kg.model.errors import SKIP_HINT, InputError
from slhcat_kg.model.iris import escaped, is_literal, literal_iri, obo_prefixes
from slhcat_kg.model.mapping import Mapping, MappingSet, Statement
from slhcat_kg.model.progress import log, report_skipped
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.verdicts import NO_TERM
from slhcat_kg.model.vocabulary import expanded

COLUMNS = ("predicate_id", "object_id")  # a table of literals has no subject_id
_ABOUT = re.compile(r"(?:^|\|)\s*judges=([^\s|]+) ([^\s|]+) ([^\s|]+)")
_GROUP = re.compile(r"(?:^|\|)\s*group=([^\s|]+)(\|seen=no)?")
_OF_A_VERDICT = "author_id", "author_label", "mapping_date"  # the slots that are always read

Iris = Callable[[], Iterable[str]]


def read_sssom(path: Path, reading: Reading, known: Iris = tuple) -> MappingSet:
    """`known` gives the entities of the ontologies at hand, which show their OBO prefixes."""
    skipped: list[int] = []
    table = table_of(path, skipped if reading.skip_bad_lines else None)
    read = rows_of(table, path, reading, known)
    skipped = sorted([*skipped, *read.skipped_lines])
    if is_json(path):
        report_skipped(path.name, skipped, "mapping")
    read = replace(read, skipped_lines=() if is_json(path) else skipped)
    rows = [row for row in read.rows if NO_TERM not in row.statement]
    if without_a_term := len(read.rows) - len(rows):
        log.info("%s: rows with sssom:NoTermFound map nothing (%d)", path.name, without_a_term)
    mappings: list[Mapping] = []
    of_literals: list[Mapping] = []
    for row in rows:
        (of_literals if is_literal(row.subject) or is_literal(row.object) else mappings).append(row)
    return replace(read, rows=mappings, of_literals=of_literals)


def is_json(path: Path) -> bool:
    return format_suffix(path) in JSON_SUFFIXES


def table_of(path: Path, skipped: list[int] | None = None) -> Table:
    return json_table(path) if is_json(path) else parse_table(path, COLUMNS, skipped)


def rows_of(
    table: Table, path: Path, reading: Reading, known: Iris = tuple, has_options: bool = True
) -> MappingSet:
    """Unless the command `has_options` for reading this file, no hint names one."""
    about = metadata_of(table, path)
    prefixes = {**reading.prefixes, **metadata.curie_map(about, path)}
    prefixes |= _obo_prefixes(table, prefixes, known)
    expand = _Expander(prefixes | BUILT_IN_PREFIXES, metadata.literal_ends(about))
    shared = shared_cells(table, path)
    others = [slot for slot in (*table.header, *shared) if slot and slot not in FIELDS]
    slots = [slot for slot in others if reading.all_slots or slot in _OF_A_VERDICT]
    mappings, skipped = [], []
    for row in table.rows:
        try:
            whole = row._replace(cells=row.cells | shared) if shared else row
            mappings.append(_mapping(whole, table.header, slots, expand, reading.all_slots))
        except ValueError as error:
            if reading.skip_bad_lines:
                skipped.append(row.line)
                continue
            problem, hint = str(error), _hint_for(error, has_options)
            if is_json(path):
                raise InputError(f"mapping {row.line}: {problem}", hint=hint, path=path) from error
            raise InputError(problem, hint=hint, path=path, line=row.line) from error
    return MappingSet(mappings, prefixes, path, skipped)


def _hint_for(error: ValueError, has_options: bool) -> str:
    if isinstance(error, _UndeclaredPrefixError):
        option = f", or pass --prefix {error.prefix}=IRI" if has_options else ""
        return f"add it to the curie_map in the file's header{option}"
    return SKIP_HINT.format("row") if has_options else "mend the row"


def shared_cells(table: Table, path: Path) -> dict[str, str]:
    """What the metadata gives every row. In published files, some of it is no valid YAML."""
    about, found = metadata_of(table, path), {}
    for slot in PROPAGATED:
        with suppress(InputError):
            text = metadata.cell_for(about, slot, path)
            if text and not any(row.cells.get(slot) for row in table.rows):
                found[slot] = inert(text)
    return found


def _obo_prefixes(table: Table, declared: Map[str, str], known: Iris) -> dict[str, str]:
    """Those that the file uses without declaring them, in any letter case."""
    used: set[str] = set()
    for column in (f"{part}_id" for part in Statement._fields):
        used |= {row.cells.get(column, "").partition(":")[0] for row in table.rows}
    used -= {*declared, *BUILT_IN_PREFIXES, "", "http", "https", "urn"}
    shown = obo_prefixes(known() if used else ())
    shown = {prefix.lower(): iri for prefix, iri in shown.items()} | shown
    found = {prefix: shown.get(prefix) or shown.get(prefix.lower()) for prefix in sorted(used)}
    return {prefix: iri for prefix, iri in found.items() if iri}


def metadata_of(table: Table, path: Path) -> list[str]:
    embedded = metadata.embedded_lines(table.lines[: table.header_index], table.separator)
    return [*embedded, *metadata.external_lines(path)]


class _UndeclaredPrefixError(ValueError):
    def __init__(self, column: str, prefix: str) -> None:
        super().__init__(f"{column} uses the undeclared prefix {prefix!r}")
        self.prefix = prefix


class _Expander:
    def __init__(self, prefixes: Map[str, str], literal_ends: Set[str]) -> None:
        self._prefixes, self._literal_ends = prefixes, literal_ends

    def end(self, row: Row, end: str) -> str:
        kind = row.cells.get(f"{end}_type", "").lower()
        if kind != "rdfs literal" and (kind or end not in self._literal_ends):
            return self(row, f"{end}_id")
        if not (text := row.cells.get(f"{end}_label")):
            raise ValueError(f"the {end} is a literal, and {end}_label is empty")
        return literal_iri(unguarded(text))

    def slot(self, row: Row, slot: str, keeps_unknown: bool) -> str:
        """A name whose prefix is unknown would make another file invalid, if it were put there."""
        if slot not in REFERENCES:
            return unguarded(row.cells[slot])
        names = (name.strip() for name in row.cells[slot].split("|"))
        iris = (expanded(name, self._prefixes) or name for name in names)
        kept = (iri for iri in iris if keeps_unknown or is_iri(slot, iri))
        return "|".join(escaped(iri) if is_iri(slot, iri) else iri for iri in kept)

    def __call__(self, row: Row, column: str) -> str:
        name = row.cells.get(column, "").removeprefix("<").removesuffix(">")
        prefix, colon, local = name.partition(":")
        if not colon:
            raise ValueError(f"{column} is {f'{name!r}, which has no prefix' if name else 'empty'}")
        if iri := expanded(name, self._prefixes):
            name = iri
        elif not local.startswith("//") and prefix != "urn":
            raise _UndeclaredPrefixError(column, prefix)
        try:
            return NamedNode(escaped(name)).value
        except ValueError as error:
            raise ValueError(f"{column} is not a valid IRI: {name}") from error


def _mapping(
    row: Row, header: Sequence[str], wanted: Sequence[str], expand: _Expander, is_whole: bool
) -> Mapping:
    cells, exact = row.cells, dict(zip(header, row.as_written, strict=False))
    modifier = cells.get("predicate_modifier", "")
    if modifier and unicodedata.normalize("NFKC", modifier).lower().rstrip(".!。") != "not":
        raise ValueError(f"predicate_modifier is {modifier!r}, and can only be Not or empty")
    justified = ":" in cells.get("mapping_justification", "")
    other = cells.get("other", "")
    about, group = _ABOUT.search(other), _GROUP.search(other)
    slots = {slot: expand.slot(row, slot, is_whole) for slot in wanted if cells[slot]}
    return Mapping(
        expand.end(row, "subject"),
        expand(row, "predicate_id"),
        expand.end(row, "object"),
        confidence=_confidence(cells.get("confidence", "")),
        justification=expand(row, "mapping_justification") if justified else None,
        negated=bool(modifier),
        subject_label=unguarded(exact.get("subject_label", "")),
        object_label=unguarded(exact.get("object_label", "")),
        comment=unguarded(cells.get("comment", "")),
        versions=tuple(filter(None, map(cells.get, VERSIONS))),
        about=Statement(*about.groups()) if about else None,
        group=group[1] if group else "",
        is_unseen=bool(group and group[2]),
        slots={slot: text for slot, text in slots.items() if text},
        spelling=Statement(cells.get("subject_id", ""), cells["predicate_id"], cells["object_id"]),
        place=row.line,
    )


def other_cell(verdict: Mapping, earlier: str) -> str:
    """What the row of a verdict says in `other`, after what else the cell said `earlier`."""
    parts = [
        earlier and _ABOUT.sub("", _GROUP.sub("", earlier)).strip("|"),
        verdict.about and f"judges={verdict.key}",
        verdict.group and f"group={verdict.group}" + "|seen=no" * verdict.is_unseen,
    ]
    return "|".join(filter(None, parts))


def _confidence(text: str) -> float | None:
    if not text:
        return None
    if not 0 <= (value := number_in(text)) <= 1:
        raise ValueError(f"confidence is {text!r}, and must be a number from 0 to 1")
    return value
