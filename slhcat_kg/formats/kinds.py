"""Which of the formats that we read a file is in."""

from enum import Enum, auto
from pathlib import Path

from pyoxigraph import RdfFormat

from slhcat_kg.formats.alignment_xml import is_alignment
from slhcat_kg.formats.files import format_suffix, require_readable
from slhcat_kg.formats.syntaxes import RDF_SUFFIXES, syntax_of
from slhcat_kg.formats.tables import has_column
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
    kind = SUFFIXES.get(format_suffix(path))
    if kind is None:
        hint = f"use one of {', '.join(SUFFIXES)}, plain or followed by .gz, .bz2 or .xz"
        raise InputError("the extension names no format that can be read", hint=hint, path=path)
    if kind is FileKind.RDF and syntax_of(path) == RdfFormat.RDF_XML and is_alignment(path):
        return FileKind.ALIGNMENT
    if kind is FileKind.NAMES and (".sssom." in path.name.lower() or has_column(path, "object_id")):
        return FileKind.SSSOM
    return kind
