"""Writing mappings in the format that a file's extension names."""

import hashlib
from collections.abc import Iterable, Sequence
from collections.abc import Mapping as Map
from pathlib import Path
from typing import IO

from slhcat_kg import __version__
from slhcat_kg.formats.compression import format_suffix
from slhcat_kg.formats.kinds import FileKind, kind_of
from slhcat_kg.formats.mappings import owl
from slhcat_kg.formats.mappings.alignment_xml import patch_alignment, write_alignment
from slhcat_kg.formats.mappings.sssom import write_sssom
from slhcat_kg.formats.mappings.sssom_patch import patch_sssom
from slhcat_kg.formats.mappings.triples import as_triples, slot_declarations
from slhcat_kg.formats.mappings.triples_patch import patched_triples
from slhcat_kg.formats.ontologies.rdf_writer import OUTPUT_SUFFIXES, triples_in, write_triples
from slhcat_kg.formats.own_files import require_replaceable
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Edit, Mapping, MappingSet
from slhcat_kg.model.progress import log

_KINDS = dict.fromkeys(OUTPUT_SUFFIXES, FileKind.RDF) | {
    ".tsv": FileKind.SSSOM,
    ".csv": FileKind.SSSOM,
    ".rdf": FileKind.ALIGNMENT,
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
) -> None:
    """`about` is added to the metadata of an SSSOM file."""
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
        write_alignment(file, mappings)
    else:
        header = owl.header("mappings", [("owl:versionInfo", digest.hexdigest()[:16])])
        declared = triples_in([*header, *owl.declarations(mappings)])
        write_triples(file, path, [*declared, *slot_declarations(mappings), *as_triples(mappings)])


def patched_kind(path: Path, original: Path) -> FileKind:
    """With the original's extension, it has the original's format."""
    kind = kind_of(original)
    is_alike = path.suffix.lower() == format_suffix(original)
    is_writable = kind is not FileKind.UMLS and not path.suffix.lower().startswith(".json")
    return kind if is_alike and is_writable else output_kind(path)


def write_patched(file: IO[bytes], path: Path, original: MappingSet, edits: Sequence[Edit]) -> None:
    """In the original's own format, all that is not edited is kept. Others hold mappings only."""
    assert original.path is not None
    kind = patched_kind(path, original.path)
    if kind is not kind_of(original.path):
        changed = {edit.old.place or edit.old: edit.new for edit in edits}  # triples have no place
        mappings = dict.fromkeys(changed.get(m.place or m, m) for m in original.rows)
        if lost := len(original.of_literals):
            log.warning("%s: the format cannot hold rows about a literal (%d)", path.name, lost)
        write_mappings(file, path, list(filter(None, mappings)), original.prefixes)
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


def separator_for(path: Path) -> str:
    return "," if path.suffix.lower() == ".csv" else "\t"
