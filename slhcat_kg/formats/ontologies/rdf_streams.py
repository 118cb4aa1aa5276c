"""RDF files as streams of bytes that Oxigraph's parsers can safely be given."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pyoxigraph import RdfFormat

from slhcat_kg.formats.files import MAX_NESTING, open_input, read_chunks, read_text, whole_lines
from slhcat_kg.formats.json_files import read_json
from slhcat_kg.formats.xml_streams import Copier
from slhcat_kg.model.errors import InputError

MAX_BRACKETS, MAX_PREFIX = 1000, 10_000  # nested in TriG; bytes, as each name repeats its prefix

_LONG_PREFIX = re.compile(
    rb"(?i)(?:^|[\s.@])(?:prefix\s+[^\s:]*:|base)\s*<[^<>\s]{%d}" % (MAX_PREFIX + 1)
)
_NO_BRACKET = re.compile(
    rb'(?s)(?:""".*?"""|"(?:[^"\\\n]|\\.)*+"|<[^<>\s]*+>|#[^\n]*|[^][()"<#]++|["<])++'
)
_NESTING_TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*+"|<<|>>|<[^<>\s]*+>|#[^\n]*|\.[ \r]*\n')


def chunks_of(path: Path, syntax: RdfFormat) -> Iterator[bytes]:
    """The file in UTF-8. Chunks of Turtle and N-Triples end at line breaks."""
    if syntax == RdfFormat.JSON_LD:
        read_json(path, partial(_refuse_remote, path=path))
        yield read_text(path).encode()
    elif syntax == RdfFormat.RDF_XML:
        yield from Copier(path).copy(read_chunks(path))
    else:
        with open_input(path) as file:
            chunks = _within_nesting_limit(whole_lines(file, path), path)
            yield from _within_limits_of_trig(chunks, path) if syntax == RdfFormat.TRIG else chunks


def _refuse_remote(node: dict[str, Any], path: Path) -> None:
    for value in node.get("@context"), node.get("@import"):
        for context in value if isinstance(value, list) else [value]:
            if isinstance(context, str):
                problem = f"the JSON-LD context {context} is not read, as nothing is fetched"
                raise InputError(problem, hint="put its content in its place", path=path)


def _within_limits_of_trig(chunks: Iterator[bytes], path: Path) -> Iterator[bytes]:
    depth = 0
    for chunk in chunks:
        if _LONG_PREFIX.search(chunk):
            raise InputError(f"a prefix stands for over {MAX_PREFIX:,} bytes", path=path)
        for bracket in _NO_BRACKET.sub(b"", chunk):
            depth = depth + 1 if bracket in b"[(" else max(0, depth - 1)
            if depth > MAX_BRACKETS:
                raise InputError(f"brackets are nested over {MAX_BRACKETS:,} deep", path=path)
        yield chunk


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
