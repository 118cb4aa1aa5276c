"""Which of the formats that we read a file is in."""

from enum import Enum, auto
from pathlib import Path

from pyoxigraph import RdfFormat

from slhcat_kg.formats.files import format_suffix, require_readable, text_lines
from slhcat_kg.formats.mappings.alignment_xml import is_alignment
from slhcat_kg.formats.ontologies.syntaxes import RDF_SUFFIXES, syntax_of
from slhcat_kg.formats.tables.reader import possible_headers
from slhcat_kg.model.errors import InputError


class FileKind(Enum):
    RDF = auto()
    OBO = auto()
    NAMES = auto()
    SSSOM = auto()
    ALIGNMENT = auto()
    UMLS = auto()


MAPPINGS_ONLY = frozenset({FileKind.SSSOM, FileKind.ALIGNMENT, FileKind.UMLS})
SUFFIXES = dict.fromkeys(RDF_SUFFIXES, FileKind.RDF) | {
    ".obo": FileKind.OBO,
    ".txt": FileKind.NAMES,
    ".tsv": FileKind.NAMES,
    ".csv": FileKind.NAMES,
    ".rrf": FileKind.UMLS,
}


def kind_of(path: Path) -> FileKind:
    require_readable(path)
    # Markdown is not among the suffixes, by which a folder is searched for inputs.
    kind = FileKind.NAMES if format_suffix(path) == ".md" else SUFFIXES.get(format_suffix(path))
    if kind is None:
        hint = f"use one of {', '.join(SUFFIXES)}, plain or followed by .gz, .bz2 or .xz"
        raise InputError("the extension names no format that can be read", hint=hint, path=path)
    if kind is FileKind.RDF and syntax_of(path) == RdfFormat.RDF_XML and is_alignment(path):
        return FileKind.ALIGNMENT
    if kind is FileKind.NAMES and (".sssom." in path.name.lower() or _has_mappings(path)):
        return FileKind.SSSOM
    return kind


def _has_mappings(path: Path) -> bool:
    """A list may hold the name "Object ID", and a table of names such a column."""
    return any(
        "object_id" in columns and any(c.startswith(("subject_", "predicate_")) for c in columns)
        for _, columns, _ in possible_headers(text_lines(path))
    )
