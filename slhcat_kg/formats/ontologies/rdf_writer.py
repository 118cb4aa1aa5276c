"""Writing triples as Turtle, N-Triples or RDF/XML."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, cast

from pyoxigraph import NamedNode, RdfFormat, Triple, parse, serialize

from slhcat_kg.formats.files import as_stream
from slhcat_kg.model.vocabulary import PREFIXES

if TYPE_CHECKING:
    import rdflib

OUTPUT_SUFFIXES = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES, ".owl": RdfFormat.RDF_XML}
_PREFIX_OF = {iri: name for name, iri in PREFIXES.items()}
_NAMESPACES = tuple(_PREFIX_OF)
_PREFIXED = re.compile(f"({'|'.join(map(re.escape, _PREFIX_OF))})([A-Za-z][A-Za-z0-9_]*)")
_FORBIDDEN_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


def write_triples(file: IO[bytes], path: Path, triples: Iterable[Triple]) -> None:
    syntax = OUTPUT_SUFFIXES[path.suffix.lower()]
    sink = cast(IO[bytes], _XmlText(file)) if syntax == RdfFormat.RDF_XML else file
    serialize(triples, sink, syntax, prefixes=PREFIXES)


def write_turtle(file: IO[bytes], path: Path, statements: Iterable[str]) -> None:
    """Millions of statements are made far more quickly as text than as triples."""
    if OUTPUT_SUFFIXES[path.suffix.lower()] == RdfFormat.TURTLE:
        file.writelines(as_document(statements))
    else:
        write_triples(file, path, triples_in(statements))


def as_document(statements: Iterable[str]) -> Iterator[bytes]:
    """Statements in Turtle may use our prefixes."""
    yield "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items()).encode()
    remaining = iter(statements)
    while chunk := list(islice(remaining, 1000)):
        yield "".join(chunk).encode()


def triples_in(statements: Iterable[str]) -> Iterator[Triple]:
    return (quad.triple for quad in parse(as_stream(as_document(statements)), RdfFormat.TURTLE))


def as_statements(triples: Iterable[Triple]) -> Iterator[str]:
    return (f"{triple} .\n" for triple in triples)


def in_turtle(iri: str) -> str:
    """
    >>> in_turtle("http://dbpedia.org/ontology/Lake"), in_turtle("http://example.org/Lake")
    ('dbo:Lake', '<http://example.org/Lake>')
    """
    found = iri.startswith(_NAMESPACES) and _PREFIXED.fullmatch(iri)
    return f"{_PREFIX_OF[found[1]]}:{found[2]}" if found else str(NamedNode(iri))


def to_rdflib(triples: Iterable[Triple]) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph().parse(data=serialize(triples, format=RdfFormat.N_TRIPLES), format="nt")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, replace=True)
    return graph


class _XmlText(io.RawIOBase):
    """Oxigraph writes control characters raw; XML readers would change or refuse them."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def write(self, data: Any) -> int:
        escaped = bytes(data).replace(b"\r", b"&#13;")
        self._file.write(_FORBIDDEN_IN_XML.sub("\N{REPLACEMENT CHARACTER}".encode(), escaped))
        return len(data)
