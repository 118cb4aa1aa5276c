"""Writing mappings in the format that a file's extension names."""

import hashlib
from collections.abc import Iterable, Sequence
from collections.abc import Mapping as Map
from dataclasses import replace
from pathlib import Path
from typing import IO

from slhcat_kg import __version__
from slhcat_kg.formats.compression import compressing, format_suffix, without_compression
from slhcat_kg.formats.kinds import FileKind, kind_of
from slhcat_kg.formats.mappings import owl
from slhcat_kg.formats.mappings.alignment_xml import patch_alignment, write_alignment
from slhcat_kg.formats.mappings.sssom_json import JSON_SUFFIXES
from slhcat_kg.formats.mappings.sssom_patch import patch_sssom, patch_sssom_json
from slhcat_kg.formats.mappings.sssom_writer import write_sssom
from slhcat_kg.formats.mappings.triples import as_triples, slot_declarations
from slhcat_kg.formats.mappings.triples_patch import patched_triples
from slhcat_kg.formats.ontologies.rdf_writer import OUTPUT_SUFFIXES, triples_in, write_triples
from slhcat_kg.formats.own_files import require_replaceable
from slhcat_kg.formats.tables.writer import separator_for
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import PROVENANCE, Edit, Mapping, MappingSet
from slhcat_kg.model.progress import log

_KINDS = dict.fromkeys(OUTPUT_SUFFIXES, FileKind.RDF) | {
    ".tsv": FileKind.SSSOM,
    ".csv": FileKind.SSSOM,
    ".rdf": FileKind.ALIGNMENT,
}
_ALSO_PATCHED = {
    FileKind.SSSOM: (".txt", *JSON_SUFFIXES),
    FileKind.ALIGNMENT: (".xml", ".owl"),
    FileKind.RDF: (".xml", ".rdf"),
}
NO_LICENCE = "https://w3id.org/sssom/license/unspecified"


def output_kind(path: Path) -> FileKind:
    if path.suffix.lower() not in _KINDS:
        hint = "use .ttl, .nt, .owl, .sssom.tsv or .rdf (the Alignment format)"
        raise InputError("the extension names no output format", hint=hint, path=path)
    return _KINDS[path.suffix.lower()]


def check_mapping_outputs(paths: Iterable[Path], inputs: Sequence[Path] = ()) -> None:
    """Fail now if one of the files could not be written later."""
    for path in paths:
        output_kind(path)
        require_replaceable(path, inputs)


def write_mappings(
    file: IO[bytes],
    path: Path,
    mappings: Sequence[Mapping],
    prefixes: Map[str, str] | None = None,
    about: Map[str, str] | None = None,
    annotated: bool = False,
) -> None:
    """`about` is added to the metadata of an SSSOM file. `annotated` is for `write_alignment`."""
    kind = output_kind(path)
    digest = hashlib.sha256()
    for mapping in mappings:
        digest.update(" ".join(mapping.statement).encode())
    if kind is FileKind.SSSOM:
        metadata = {
            "mapping_set_id": f"urn:slhcat-kg:mappings:{digest.hexdigest()[:16]}",
            "license": NO_LICENCE,
            "mapping_tool": "slhcat-kg",
            "mapping_tool_version": __version__,
        }
        write_sssom(
            file, mappings, prefixes or {}, metadata | dict(about or {}), separator_for(path)
        )
    elif kind is FileKind.ALIGNMENT:
        if negated := sum(mapping.negated for mapping in mappings):
            log.warning("%s: the format cannot hold negated mappings (%d)", path.name, negated)
        write_alignment(file, mappings, annotated)
    else:
        header = owl.header("mappings", [("owl:versionInfo", digest.hexdigest()[:16])])
        declared = triples_in([*header, *owl.declarations(mappings)])
        write_triples(file, path, [*declared, *slot_declarations(mappings), *as_triples(mappings)])


def patched_kind(path: Path, original: Path) -> FileKind:
    """With the original's extension, it has the original's format, if that is one we write."""
    kind, plain = kind_of(original), without_compression(path)
    is_alike = plain.suffix.lower() == format_suffix(original)
    is_writable = plain.suffix.lower() in _ALSO_PATCHED.get(kind, ())
    return kind if is_alike and is_writable else output_kind(plain)


def write_patched(file: IO[bytes], path: Path, original: MappingSet, edits: Sequence[Edit]) -> None:
    """In the original's own format, all that is not edited is kept. Others hold its rows only."""
    with compressing(file, path) as packed:
        _write_patched(packed, without_compression(path), original, edits)


def _write_patched(
    file: IO[bytes], path: Path, original: MappingSet, edits: Sequence[Edit]
) -> None:
    assert original.path is not None
    kind = patched_kind(path, original.path)
    if kind is not kind_of(original.path):
        if lost := len(original.of_literals):
            log.warning("%s: the format cannot hold rows about a literal (%d)", path.name, lost)
        write_mappings(file, path, _edited(original, edits), original.prefixes, annotated=True)
    elif kind is FileKind.SSSOM and path.suffix.lower() in JSON_SUFFIXES:
        patch_sssom_json(file, original, edits)
    elif kind is FileKind.SSSOM:
        is_alike = path.suffix.lower() == format_suffix(original.path)
        patch_sssom(file, original, edits, None if is_alike else separator_for(path))
    elif kind is FileKind.ALIGNMENT:
        patch_alignment(file, original, edits)
    else:
        as_xml = path.suffix.lower() not in OUTPUT_SUFFIXES
        write_triples(
            file, path.with_suffix(".owl") if as_xml else path, patched_triples(original, edits)
        )


def _edited(original: MappingSet, edits: Sequence[Edit]) -> list[Mapping]:
    """A changed row keeps the old one's slots, but for those of provenance."""
    changed = {edit.old.place or edit.old: edit for edit in edits}  # triples have no place
    rows = {}
    for old in original.rows:
        edit = changed.get(old.place or old)
        for row in edit.replacements if edit else [old]:
            if edit:
                stale = PROVENANCE | (
                    {"predicate_label"} if row.predicate != old.predicate else set()
                )
                stale |= set() if row is edit.new else {"record_id"}
                kept = {slot: text for slot, text in old.slots.items() if slot not in stale}
                row = replace(row, slots={**kept, **row.slots})
            rows[row, *row.slots.items()] = row
    return list(rows.values())
