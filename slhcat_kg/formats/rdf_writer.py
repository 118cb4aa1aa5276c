"""Writing triples as Turtle, N-Triples or RDF/XML."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, cast

from pyoxigraph import RdfFormat, Triple, serialize

from slhcat_kg.model.vocabulary import PREFIXES

if TYPE_CHECKING:
    import rdflib

OUTPUT_SUFFIXES = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES, ".owl": RdfFormat.RDF_XML}
_FORBIDDEN_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


def write_triples(file: IO[bytes], path: Path, triples: Iterable[Triple]) -> None:
    syntax = OUTPUT_SUFFIXES[path.suffix.lower()]
    sink = cast(IO[bytes], _XmlText(file)) if syntax == RdfFormat.RDF_XML else file
    serialize(triples, sink, syntax, prefixes=PREFIXES)


def as_n_triples(triples: Iterable[Triple]) -> Iterator[bytes]:
    remaining = iter(triples)
    while chunk := serialize(islice(remaining, 10_000), format=RdfFormat.N_TRIPLES):
        yield chunk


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
