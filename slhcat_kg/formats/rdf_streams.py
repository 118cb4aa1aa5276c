"""RDF files as streams of bytes that Oxigraph's parsers can safely be given."""

import codecs
import io
import re
import xml.sax
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast
from xml.sax.saxutils import XMLGenerator

from pyoxigraph import RdfFormat

from slhcat_kg.formats.files import CHUNK_BYTES, format_suffix, open_input, whole_lines
from slhcat_kg.model.errors import InputError

MAX_NESTING = 100  # of triple terms, which Oxigraph handles by recursion

RDF_SUFFIXES = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".owl": RdfFormat.RDF_XML,
    ".rdf": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
}
_TURTLE_START = re.compile(rb"\s*(#|@prefix|@base|prefix\s|base\s|<[a-z]+://)", re.IGNORECASE)
_NESTING_TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*+"|<<|>>|<[^<>\s]*+>|#[^\n]*|\.[ \r]*\n')


def syntax_of(path: Path) -> RdfFormat:
    syntax = RDF_SUFFIXES.get(format_suffix(path))
    if syntax is None:
        hint = f"use one of {', '.join(RDF_SUFFIXES)}, plain or followed by .gz, .bz2 or .xz"
        raise InputError("the extension names no RDF format", hint=hint, path=path)
    if syntax == RdfFormat.RDF_XML:
        # Protégé calls a file .owl in whichever syntax it saves it.
        with open_input(path) as file:
            if _TURTLE_START.match(file.read(4096).removeprefix(codecs.BOM_UTF8)):
                return RdfFormat.TURTLE
    return syntax


def chunks_of(path: Path, syntax: RdfFormat) -> Iterator[bytes]:
    """The file in UTF-8. Chunks of Turtle and N-Triples end at line breaks."""
    with open_input(path) as file:
        if syntax == RdfFormat.RDF_XML:
            yield from _plain_xml(file, path)
        else:
            yield from _within_nesting_limit(whole_lines(file, path), path)


def _within_nesting_limit(chunks: Iterator[bytes], path: Path) -> Iterator[bytes]:
    depth = 0
    for chunk in chunks:
        for token in _NESTING_TOKEN.findall(chunk) if depth or b"<<" in chunk else ():
            if token == b"<<":
                depth += 1
            elif token == b">>":
                depth = max(0, depth - 1)
            elif token.startswith(b"."):
                depth = 0
            if depth > MAX_NESTING:
                raise InputError(f"triple terms are nested over {MAX_NESTING} deep", path=path)
        yield chunk


def _plain_xml(file: IO[bytes], path: Path) -> Iterator[bytes]:
    """Expat reads any declared encoding, bounds entity expansion and knows line numbers."""
    text = io.StringIO()
    parser = cast(xml.sax.xmlreader.IncrementalParser, xml.sax.make_parser())
    parser.setContentHandler(XMLGenerator(text, "utf-8"))
    try:
        while chunk := file.read(CHUNK_BYTES):
            parser.feed(chunk)
            yield text.getvalue().replace("\r", "&#13;").encode()
            text.seek(0)
            text.truncate()
        parser.close()
    except xml.sax.SAXParseException as error:
        problem = f"malformed XML: {error.getMessage()}"
        raise InputError(problem, path=path, line=error.getLineNumber()) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"malformed XML: {error}", hint="save it as UTF-8", path=path) from error
    yield text.getvalue().encode()
