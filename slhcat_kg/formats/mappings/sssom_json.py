"""SSSOM's JSON form, as the table that says the same. A row's line is its mapping's number."""

import json
import re
from collections.abc import Mapping as Map
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from slhcat_kg.formats.display import inert, unguarded
from slhcat_kg.formats.json_files import Json, read_json
from slhcat_kg.formats.mappings.sssom_metadata import as_yaml
from slhcat_kg.formats.mappings.sssom_slots import MULTIVALUED
from slhcat_kg.formats.tables.lines import Lines
from slhcat_kg.formats.tables.quoting import as_line
from slhcat_kg.formats.tables.reader import Row, Table
from slhcat_kg.model.errors import InputError

JSON_SUFFIXES = (".json", ".jsonld")
MAX_SLOTS = 200


def json_table(path: Path) -> Table:
    document = read_json(path)
    if not (isinstance(document, dict) and isinstance(document.get("mappings"), list)):
        raise InputError('the JSON has no list of "mappings"', path=path)
    entries = [entry if isinstance(entry, dict) else {} for entry in document["mappings"]]
    slots = dict.fromkeys(["subject_id", "predicate_id", "object_id"])
    header = list(slots | {slot: None for entry in entries for slot in entry if slot[:1] != "@"})
    if len(header) > MAX_SLOTS:
        raise InputError(f"the mappings have over {MAX_SLOTS} different slots", path=path)
    about = {key: value for key, value in document.items() if key[:1] != "@" and key != "mappings"}
    texts = [f"# {line}\n" for line in as_yaml(about | {"curie_map": _prefixes(document)})]
    start, rows = len(texts), []
    texts.append(as_line(header, "\t", "\n"))
    for number, entry in enumerate(entries, 1):
        cells = {slot: _cell(entry.get(slot)) for slot in header}
        rows.append(Row(number, cells, slice(len(texts), len(texts) + 1), list(cells.values())))
        texts.append(as_line(rows[-1].as_written, "\t", "\n"))
    return Table(Lines(texts, [0] * len(texts)), start, header, "\t", True, rows)


def patch_json(
    file: IO[bytes],
    path: Path,
    changed: Map[int, Sequence[Map[str, str]]],
    inherited: Map[str, str],
    prefixes: Map[str, str],
) -> None:
    """`changed` has the new cells of each row in a row's place. `inherited` move to the rows."""
    document, entries = read_json(path), []
    # A YAML file beside the document may have given one.
    moved = {slot: document.pop(slot, _value(slot, text)) for slot, text in inherited.items()}
    for number, entry in enumerate(document["mappings"], 1):
        for cells in changed.get(number, [{}]) if isinstance(entry, dict) else ():
            new = entry | moved | {slot: _value(slot, text) for slot, text in cells.items()}
            entries.append({slot: new[slot] for slot in new if cells.get(slot) != ""})
    if prefixes:
        is_in_context = "curie_map" not in document and isinstance(document.get("@context"), dict)
        key = "@context" if is_in_context else "curie_map"
        document[key] = (document[key] if is_in_context else _prefixes(document)) | dict(prefixes)
    text = json.dumps(document | {"mappings": entries}, indent=2, ensure_ascii=False)
    file.write(f"{text}\n".encode())


def _prefixes(document: Json) -> dict[str, str]:
    """The specification has a curie_map. SSSOM's Python library writes a JSON-LD context."""
    found = {}
    for part in document.get("@context"), document.get("curie_map"):
        for entry in part if isinstance(part, list) else [part]:
            if isinstance(entry, dict) and isinstance(entry.get("prefix_name"), str):
                found[entry["prefix_name"]] = entry.get("prefix_url")
            elif isinstance(entry, dict):
                for name, iri in entry.items():
                    is_prefix = isinstance(iri, dict) and iri.get("@prefix")
                    found[name] = iri.get("@id") if is_prefix else iri
    return {name: iri for name, iri in found.items() if isinstance(iri, str) and name[:1] != "@"}


def _cell(value: Any) -> str:
    r"""
    >>> print(_cell(["A|B", "C"]), _cell(0.5))
    A\|B|C 0.5
    """
    if isinstance(value, list):
        return inert("|".join(re.sub(r"([|\\])", r"\\\1", str(part)) for part in value))
    return "" if value is None else inert(str(value).encode(errors="replace").decode())


def _value(slot: str, cell: str) -> Any:
    return unguarded(cell).split("|") if slot in MULTIVALUED else unguarded(cell)
