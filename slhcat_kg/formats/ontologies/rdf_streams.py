"""RDF files as streams of bytes that Oxigraph's parsers can safely be given."""

import io
import json
import re
import xml.sax
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from pyoxigraph import RdfFormat

from slhcat_kg.formats.files import CHUNK_BYTES, open_input, read_text, whole_lines
from slhcat_kg.model.errors import InputError

MAX_NESTING = 100  # of triple terms and JSON, which Oxigraph handles by recursion
MAX_XML_NESTING = 1000

_NESTING_TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*+"|<<|>>|<[^<>\s]*+>|#[^\n]*|\.[ \r]*\n')
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[][{}]')


def chunks_of(path: Path, syntax: RdfFormat) -> Iterator[bytes]:
    """The file in UTF-8. Chunks of Turtle and N-Triples end at line breaks."""
    if syntax == RdfFormat.JSON_LD:
        yield _self_contained_json(read_text(path), path).encode()
        return
    with open_input(path) as file:
        if syntax == RdfFormat.RDF_XML:
            yield from _plain_xml(file, path)
        else:
            yield from _within_nesting_limit(whole_lines(file, path), path)


def _self_contained_json(text: str, path: Path) -> str:
    depth = 0
    for token in _JSON_TOKEN.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_NESTING:
            raise InputError(f"the JSON is nested over {MAX_NESTING} deep", path=path)

    def refuse_remote(node: dict[str, Any]) -> None:
        for value in node.get("@context"), node.get("@import"):
            for context in value if isinstance(value, list) else [value]:
                if isinstance(context, str):
                    problem = f"the JSON-LD context {context} is not read, as nothing is fetched"
                    raise InputError(problem, hint="put its content in its place", path=path)

    try:
        json.loads(text, object_hook=refuse_remote)
    except ValueError as error:
        raise InputError(f"malformed JSON: {error}", path=path) from error
    return text


class _Copier(XMLGenerator):
    depth = 0

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        self.depth += 1
        if self.depth > MAX_XML_NESTING:
            raise RecursionError
        super().startElement(name, attrs)

    def endElement(self, name: str) -> None:  # noqa: N802
        self.depth -= 1
        super().endElement(name)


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
    parser.setContentHandler(_Copier(text, "utf-8"))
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
    except RecursionError as error:
        raise InputError(f"elements are nested over {MAX_XML_NESTING:,} deep", path=path) from error
    except (LookupError, ValueError) as error:
        raise InputError(f"malformed XML: {error}", hint="save it as UTF-8", path=path) from error
    yield text.getvalue().encode()
