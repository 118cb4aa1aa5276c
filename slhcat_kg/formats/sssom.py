"""SSSOM tables: reading published ones, writing new ones, and editing a user's in place."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from pyoxigraph import NamedNode

from slhcat_kg.formats import sssom_metadata as metadata
from slhcat_kg.formats.prefixes import BUILT_IN_PREFIXES, Abbreviator
from slhcat_kg.formats.tables import Row, Table, parse_table
from slhcat_kg.model.correspondence import Correspondence, Edit, MappingSet, Statement
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.names import escaped, obo_curie
from slhcat_kg.model.progress import log
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.verdicts import NO_TERM
from slhcat_kg.model.vocabulary import iri_of

COLUMNS = ("predicate_id", "object_id")  # a table of literals has no subject_id
_ENDS = ("subject", "object")
_UNSPECIFIED = iri_of("semapv:UnspecifiedMatching")


def read_sssom(path: Path, reading: Reading) -> MappingSet:
    table = parse_table(path, COLUMNS)
    read = rows_of(table, path, reading)
    mappings = [mapping for mapping in read.correspondences if NO_TERM not in mapping.statement]
    if without_an_end := len(table.rows) - len(read.skipped_lines) - len(mappings):
        note = "%s: rows about a literal or sssom:NoTermFound map no two entities (%d)"
        log.warning(note, path.name, without_an_end)
    return replace(read, correspondences=mappings)


def rows_of(table: Table, path: Path, reading: Reading) -> MappingSet:
    """All but those about a literal."""
    prefixes = {**reading.prefixes, **metadata.curie_map(metadata_of(table, path), path)}
    expand = _Expander(prefixes | BUILT_IN_PREFIXES, path)
    mappings, skipped = [], []
    for row in table.rows:
        if any(row.cells.get(f"{end}_type") == "rdfs literal" for end in _ENDS):
            continue
        try:
            mappings.append(_correspondence(row, table.header, expand))
        except ValueError as error:
            if not reading.skip_bad_lines:
                hint = "mend the row, or pass --skip-bad-lines to go on without it"
                raise InputError(str(error), hint=hint, path=path, line=row.line) from error
            skipped.append(row.line)
    return MappingSet(mappings, prefixes, path, skipped)


def write_sssom(
    file: IO[bytes],
    mappings: Sequence[Correspondence],
    prefixes: Mapping[str, str],
    about: Mapping[str, Any],
    separator: str = "\t",
) -> None:
    """`about` is the metadata. Only the prefixes and columns that are used are written."""
    short = Abbreviator(prefixes)
    rows = [
        {
            "subject_id": short(m.subject),
            "subject_label": m.subject_label,
            "predicate_id": short(m.predicate),
            "predicate_modifier": "Not" if m.negated else "",
            "object_id": short(m.object),
            "object_label": m.object_label,
            "mapping_justification": short(m.justification or _UNSPECIFIED),
            "confidence": "" if m.confidence is None else repr(m.confidence),
            "comment": m.comment,
        }
        for m in mappings
    ]
    required = ["subject_id", "predicate_id", "object_id", "mapping_justification"]
    columns = [name for name in rows[0] if any(row[name] for row in rows)] if rows else required
    lines = metadata.as_yaml({"curie_map": short.used, **about})
    file.writelines(f"# {line}\n".encode() for line in lines)
    for cells in (columns, *([row[name] for name in columns] for row in rows)):
        file.write(as_line(cells, separator, "\n").encode())


def patch_sssom(
    file: IO[bytes], original: MappingSet, edits: Iterable[Edit], separator: str | None = None
) -> None:
    """Without another `separator`, every line that holds no edited mapping is copied as it is.

    An edited row goes only if another row is the same in every cell.
    """
    assert original.path is not None
    table = parse_table(original.path, COLUMNS)
    rows = {row.line: row for row in table.rows}
    lines = list(table.lines)
    newline = "\r\n" if lines[table.header_index].endswith("\r\n") else "\n"
    short = Abbreviator(original.prefixes)
    present = {tuple(row.as_written) for row in table.rows}
    rewritten = {line: row.as_written for line, row in rows.items()} if separator else {}
    for edit in edits:
        if edit.new is None:
            rewritten[edit.old.place] = []
            continue
        cells = _edited_cells(table, rows[edit.old.place], edit.old, edit.new, short)
        rewritten[edit.old.place] = [] if tuple(cells) in present else cells
        present.add(tuple(cells))
    style = separator or table.separator, newline, table.has_quoting or separator == ","
    if separator:
        header = next(csv.reader([lines[table.header_index]], delimiter=table.separator))
        lines[table.header_index :] = [""] * (len(lines) - table.header_index)
        lines[table.header_index] = as_line(header, *style)
    for line, written in rewritten.items():
        first = rows[line].first_line
        lines[first - 1 : line] = [""] * (line - first) + [
            as_line(written, *style) if written else ""
        ]

    about = metadata_of(table, original.path)
    declared = metadata.curie_map(about, original.path)
    needed = {p: iri for p, iri in short.used.items() if p not in declared | BUILT_IN_PREFIXES}
    if needed or separator or metadata.external_file(original.path):
        about = metadata.with_curie_map(about, declared | needed) if needed else about
        lines[: table.header_index] = [f"# {line}{newline}" for line in about]
    file.write("".join(lines).encode())


def _edited_cells(
    table: Table, row: Row, old: Correspondence, new: Correspondence, short: Abbreviator
) -> list[str]:
    cells = list(row.as_written)
    if new.predicate != old.predicate:
        cells[table.header.index("predicate_id")] = short(new.predicate)
    for end in _ENDS:
        if (iri := getattr(new, end)) == getattr(old, end):
            continue
        was, curie = row.cells[f"{end}_id"], obo_curie(iri)
        if "://" in was:
            name = iri
        elif curie and curie.partition(":")[0] == was.partition(":")[0]:
            name = curie  # even if the curie_map gives this prefix another IRI than OBO's
        else:
            name = short(iri)
        for column, value in (f"{end}_id", name), (f"{end}_label", getattr(new, f"{end}_label")):
            if column in table.header and (index := table.header.index(column)) < len(cells):
                cells[index] = value
    return cells


def as_line(cells: Sequence[str], separator: str, newline: str, quoting: bool = True) -> str:
    if not quoting:
        return separator.join(" ".join(cell.split()) for cell in cells) + newline
    text = io.StringIO()
    is_padded = any(cell.startswith(" ") for cell in cells)  # readers drop bare leading spaces
    style: Any = csv.QUOTE_ALL if is_padded else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, quoting=style).writerow(cells)
    return text.getvalue().removesuffix("\r\n") + newline


def metadata_of(table: Table, path: Path) -> list[str]:
    embedded = metadata.embedded_lines(table.lines[: table.header_index], table.separator)
    return [*embedded, *metadata.external_lines(path)]


class _Expander:
    def __init__(self, prefixes: Mapping[str, str], path: Path) -> None:
        self._prefixes, self._path = prefixes, path

    def __call__(self, row: Row, column: str) -> str:
        name = row.cells.get(column, "").removeprefix("<").removesuffix(">")
        prefix, colon, local = name.partition(":")
        if not colon:
            raise ValueError(f"{column} is {f'{name!r}, which has no prefix' if name else 'empty'}")
        if prefix in self._prefixes:
            name = self._prefixes[prefix] + local
        elif not local.startswith("//") and prefix != "urn":
            problem = f"{column} uses the undeclared prefix {prefix!r}"
            hint = f"add it to the curie_map in the file's header, or pass --prefix {prefix}=IRI"
            raise InputError(problem, hint=hint, path=self._path, line=row.line)
        try:
            return NamedNode(escaped(name)).value
        except ValueError as error:
            raise ValueError(f"{column} is not a valid IRI: {name}") from error


def _correspondence(row: Row, header: Sequence[str], expand: _Expander) -> Correspondence:
    cells, exact = row.cells, dict(zip(header, row.as_written, strict=False))
    columns = ("subject_id", "predicate_id", "object_id")
    subject, predicate, value = (expand(row, column) for column in columns)
    modifier = cells.get("predicate_modifier", "")
    if modifier.lower() not in ("", "not"):
        raise ValueError(f"predicate_modifier is {modifier!r}, and can only be Not or empty")
    justified = ":" in cells.get("mapping_justification", "")
    return Correspondence(
        subject,
        predicate,
        value,
        confidence=_confidence(cells.get("confidence", "")),
        justification=expand(row, "mapping_justification") if justified else None,
        negated=bool(modifier),
        subject_label=exact.get("subject_label", ""),
        object_label=exact.get("object_label", ""),
        comment=cells.get("comment", ""),
        versions=tuple(filter(None, (cells.get(f"{end}_source_version") for end in _ENDS))),
        spelling=Statement(*(cells[column] for column in columns)),
        place=row.line,
    )


def _confidence(text: str) -> float | None:
    """Between 0 and 1, a comma can only be a decimal one.

    >>> [_confidence(text) for text in ("0,95", "95%", "")]
    [0.95, 0.95, None]
    """
    if not text:
        return None
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise ValueError(f"confidence is {text!r}, and must be a number from 0 to 1")
    return value
