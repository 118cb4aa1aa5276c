"""Writing mappings as an SSSOM table."""

from collections.abc import Mapping as Map
from collections.abc import Sequence
from typing import IO, Any

from slhcat_kg.formats.display import inert
from slhcat_kg.formats.mappings import sssom_metadata as metadata
from slhcat_kg.formats.mappings.prefixes import Abbreviator
from slhcat_kg.formats.mappings.sssom_slots import is_iri, values_in
from slhcat_kg.formats.tables.quoting import as_line
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.vocabulary import iri_of

_UNSPECIFIED = iri_of("semapv:UnspecifiedMatching")


def cells_of(mapping: Mapping, short: Abbreviator) -> dict[str, str]:
    """By column. No text is one that a spreadsheet would run."""
    cells = {
        "subject_id": short(mapping.subject),
        "subject_label": inert(mapping.subject_label),
        "predicate_id": short(mapping.predicate),
        "predicate_modifier": "Not" if mapping.negated else "",
        "object_id": short(mapping.object),
        "object_label": inert(mapping.object_label),
        "mapping_justification": short(mapping.justification or _UNSPECIFIED),
        "confidence": "" if mapping.confidence is None else repr(mapping.confidence),
        "comment": inert(mapping.comment),
    }
    return cells | slot_cells(mapping, short)


def slot_cells(mapping: Mapping, short: Abbreviator) -> dict[str, str]:
    return {
        slot: "|".join(short(v) if is_iri(slot, v) else inert(v) for v in values_in(slot, text))
        for slot, text in mapping.slots.items()
    }


def write_sssom(
    file: IO[bytes],
    mappings: Sequence[Mapping],
    prefixes: Map[str, str],
    about: Map[str, Any],
    separator: str = "\t",
) -> None:
    """`about` is the metadata. Only the prefixes and columns that are used are written."""
    short = Abbreviator(prefixes)
    rows = [cells_of(mapping, short) for mapping in mappings]
    required = ["subject_id", "predicate_id", "object_id", "mapping_justification"]
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [name for name in names if any(row.get(name) for row in rows)] or required
    lines = metadata.as_yaml({"curie_map": short.used, **about})
    file.writelines(f"# {line}\n".encode() for line in lines)
    for cells in (columns, *([row.get(name, "") for name in columns] for row in rows)):
        file.write(as_line(cells, separator, "\n").encode())
