"""Which of the formats that we read a file is in."""

import re
from enum import Enum, auto
from pathlib import Path

from pyoxigraph import RdfFormat

from slhcat_kg.formats.compression import format_suffix
from slhcat_kg.formats.files import once_per_state
from slhcat_kg.formats.json_files import read_json
from slhcat_kg.formats.mappings.alignment_xml import is_alignment
from slhcat_kg.formats.ontologies.syntaxes import RDF_SUFFIXES, owl_syntax_in, start_of, syntax_of
from slhcat_kg.formats.tables.reader import possible_headers, read_sheets
from slhcat_kg.formats.tables.workbooks import WORKBOOK_SUFFIXES
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import quietly

_OBO_START = re.compile(rb"(?:\s++|![^\n]*+)*+(format-version:|\[Term\]\s)")


class FileKind(Enum):
    RDF = auto()  # or another syntax of OWL
    OBO = auto()
    OBO_GRAPHS = auto()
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
    **dict.fromkeys(WORKBOOK_SUFFIXES, FileKind.NAMES),
    ".rrf": FileKind.UMLS,
}


@once_per_state
def kind_of(path: Path) -> FileKind:
    start, suffix = start_of(path), format_suffix(path)
    if owl_syntax_in(start):
        return FileKind.RDF
    # Markdown is not among the suffixes, by which a folder is searched for inputs.
    kind = FileKind.NAMES if suffix == ".md" else SUFFIXES.get(suffix)
    if kind is None:
        hint = f"use one of {', '.join(SUFFIXES)}, plain or as .gz, .bz2, .xz or .zip"
        raise InputError("the extension names no format that can be read", hint=hint, path=path)
    if kind is FileKind.RDF:
        return FileKind.OBO if _OBO_START.match(start) else _by_content(path)
    if kind is FileKind.NAMES and (".sssom." in path.name.lower() or _has_mappings(path)):
        return FileKind.SSSOM
    return kind


def _by_content(path: Path) -> FileKind:
    syntax = syntax_of(path)
    if syntax == RdfFormat.RDF_XML and is_alignment(path):
        return FileKind.ALIGNMENT
    document = read_json(path) if syntax == RdfFormat.JSON_LD else None
    for key, kind in ("graphs", FileKind.OBO_GRAPHS), ("mappings", FileKind.SSSOM):
        if isinstance(document, dict) and isinstance(document.get(key), list):
            return kind
    return FileKind.RDF


@quietly()
def _has_mappings(path: Path) -> bool:
    """A list may hold the name "Object ID", and a table of names such a column."""
    return any(
        "object_id" in columns and any(c.startswith(("subject_", "predicate_")) for c in columns)
        for lines in read_sheets(path).values()
        for _, columns, _ in possible_headers(lines)
    )
