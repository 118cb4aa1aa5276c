"""Loading Turtle, N-Triples, RDF/XML and JSON-LD, with repairs where a strict parse fails."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar
from urllib.parse import quote

import pyoxigraph
from pyoxigraph import DefaultGraph, NamedNode, Quad, RdfFormat, Triple, parse, serialize

from slhcat_kg.formats.files import as_stream
from slhcat_kg.formats.ontologies.rdf_streams import chunks_of
from slhcat_kg.formats.ontologies.syntaxes import syntax_of
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import escaped
from slhcat_kg.model.reading import LoadedFile

T = TypeVar("T")
_WHOLE_TRIPLE = re.compile(rb"(<[^>]*>|_:\S+)\s+<[^>]*>\s+\S.*\.\s*")
_SWALLOWED = re.compile(r"[\x00-\x1f<>]")  # an IRI that was never closed runs on into the next
_POSITION = re.compile(r"^Parser error (at|between) line [^:]*: ")


@dataclass
class Repairs:
    """What had to be done to a file to read it."""

    encoded_iris: set[str] = field(default_factory=set)
    skipped_lines: list[int] = field(default_factory=list)

    def of_file(self, name: str, sha256: str, base: str = "") -> LoadedFile:
        return LoadedFile(name, sha256, len(self.encoded_iris), self.skipped_lines, base)


def load_rdf(
    database: pyoxigraph.Store,
    path: Path,
    graph: NamedNode | DefaultGraph,
    *,
    skip_bad_lines: bool = False,
) -> Repairs:
    """Stream a file into `graph`. A bulk load that fails adds nothing, so it can be retried."""

    def load(stream: IO[bytes], syntax: RdfFormat, base: str) -> None:
        if syntax == RdfFormat.JSON_LD:  # it may name graphs of its own, which are merged
            quads = list(parse(stream, syntax, base_iri=base, rename_blank_nodes=True))
            database.bulk_extend(Quad(q.subject, q.predicate, q.object, graph) for q in quads)
        else:
            database.bulk_load(stream, syntax, base_iri=base, to_graph=graph)

    return _with_repairs(path, load, skip_bad_lines)[1]


def read_rdf(
    path: Path, consume: Callable[[Iterator[Triple]], T], *, skip_bad_lines: bool = False
) -> tuple[T, Repairs]:
    """What `consume` makes of the file's triples. It starts again if the file needs repairs."""

    def read(stream: IO[bytes], syntax: RdfFormat, base: str) -> T:
        return consume(quad.triple for quad in parse(stream, syntax, base_iri=base))

    return _with_repairs(path, read, skip_bad_lines)


def _with_repairs(
    path: Path, read: Callable[[IO[bytes], RdfFormat, str], T], skip_bad_lines: bool
) -> tuple[T, Repairs]:
    syntax = syntax_of(path)
    # Not the file's real location: IRIs must not depend on the folder that it is read from.
    base = f"file:///{quote(path.name)}"
    repairs = Repairs()
    try:
        if next(parse(as_stream(chunks_of(path, syntax)), syntax, base_iri=base), None) is None:
            raise InputError("the file holds no triples", path=path)
        return read(as_stream(chunks_of(path, syntax)), syntax, base), repairs
    except MemoryError as error:
        raise InputError(f"a term is too long: {error}", path=path) from error
    except SyntaxError as error:
        if _has_a_triple_per_line(path, syntax):
            mended = _mend_lines(path, syntax, repairs, skip_bad_lines)
        elif "IRI" in error.msg:
            mended = _mend_document(path, syntax, base, repairs)
        else:
            raise _malformed(error, path, syntax, error.lineno) from error
        try:
            return read(as_stream(mended), RdfFormat.N_TRIPLES, base), repairs
        except (SyntaxError, ValueError):
            raise _malformed(error, path, syntax, error.lineno) from error


def _has_a_triple_per_line(path: Path, syntax: RdfFormat) -> bool:
    """True of N-Triples, and of DBpedia's dumps, which are N-Triples called .ttl."""
    if syntax != RdfFormat.TURTLE:
        return syntax == RdfFormat.N_TRIPLES
    start = next(chunks_of(path, syntax))
    lines = [line for line in start.splitlines() if line.strip() and not line.startswith(b"#")]
    whole = sum(1 for line in lines if _WHOLE_TRIPLE.fullmatch(line))
    continued = sum(1 for line in lines if line.rstrip().endswith((b";", b",")))
    declares = re.search(rb"(?im)^\s*@?(prefix|base)\s", start)
    return not declares and whole * 2 >= len(lines) and continued <= 1 + whole // 100


def _mend_lines(path: Path, syntax: RdfFormat, repairs: Repairs, skip: bool) -> Iterator[bytes]:
    """Lines are parsed one by one: Oxigraph's own recovery loses the lines after a bad one."""
    lines_before = 0
    for chunk in chunks_of(path, syntax):
        lines = chunk.splitlines(keepends=True)
        if _is_valid(chunk):
            yield chunk
        else:
            for number, line in enumerate(lines, lines_before + 1):
                try:
                    yield _mend_line(line, repairs)
                except SyntaxError as error:
                    if not skip:
                        hint = "mend the line, or pass --skip-bad-lines to go on without it"
                        raise _malformed(error, path, syntax, number, hint) from error
                    repairs.skipped_lines.append(number)
        lines_before += len(lines)


def _mend_line(line: bytes, repairs: Repairs) -> bytes:
    try:
        list(parse(line, RdfFormat.N_TRIPLES))
    except SyntaxError as error:
        try:
            mended = _with_valid_iris(list(parse(line, RdfFormat.N_TRIPLES, lenient=True)), repairs)
        except (SyntaxError, ValueError):
            raise error from None
        if not _is_valid(mended):
            raise
        return mended
    return line


def _mend_document(path: Path, syntax: RdfFormat, base: str, repairs: Repairs) -> Iterator[bytes]:
    quads = parse(as_stream(chunks_of(path, syntax)), syntax, base_iri=base, lenient=True)
    try:
        while batch := list(islice(quads, 10_000)):
            yield _with_valid_iris(batch, repairs)
    except SyntaxError as error:
        raise _malformed(error, path, syntax, error.lineno) from error


def _with_valid_iris(quads: Iterable[Quad], repairs: Repairs) -> bytes:
    def mend(term: Any) -> Any:
        if not isinstance(term, NamedNode):
            return term
        try:
            return NamedNode(term.value)
        except ValueError:
            if _SWALLOWED.search(term.value):
                raise
            mended = NamedNode(escaped(term.value))
            repairs.encoded_iris.add(mended.value)
            return mended

    triples = (Triple(*map(mend, quad.triple)) for quad in quads)
    return serialize(triples, format=RdfFormat.N_TRIPLES) or b""


def _is_valid(lines: bytes) -> bool:
    try:
        list(parse(lines, RdfFormat.N_TRIPLES))
    except SyntaxError:
        return False
    return True


def _malformed(
    error: SyntaxError, path: Path, syntax: RdfFormat, line: int | None, hint: str = ""
) -> InputError:
    problem = f"malformed {syntax.name}: {_POSITION.sub('', error.msg)[:300]}"
    if re.search(r"UTF-8|\x00", error.msg):
        hint = "save the file as UTF-8"
    return InputError(problem, hint=hint, path=path, line=line)
