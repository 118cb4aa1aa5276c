"""Users' queries as text: where they come from, their keywords and their values."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from string import Template
from typing import Any, TypeAlias

import pyoxigraph
from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from slhcat_kg.formats.files import read_text
from slhcat_kg.model.bundled import QUERIES
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import escaped
from slhcat_kg.model.vocabulary import expanded
from slhcat_kg.store.graphs import query_text

Results: TypeAlias = QuerySolutions | QueryBoolean | QueryTriples

MAX_QUERY_NESTING = 100  # Oxigraph's parser recurses on brackets
_TEXT = (  # strings, IRIs and comments, which hold no keywords
    r"(?s:\"{3}.*?\"{3}|'{3}.*?'{3})"
    r"""|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|<[^<>\s]*+>|#.*"""
)
_GAP = r"(?:\s|#.*+)"
_BRACKET = re.compile(_TEXT + r"|[][(){}]")
_PROLOGUE = re.compile(rf"(?i)(?:{_GAP}|PREFIX\s*[^\s:]*:\s*<[^>]*>|BASE\s*<[^>]*>)*+")
_FROM = re.compile(
    rf"(?i){_TEXT}|(?<![\w?$:-])FROM(?P<named>{_GAP}+NAMED)?"
    rf"(?P<graph>{_GAP}*<[^<>\s]*>|{_GAP}+[\w.-]*:(?:[\w.:%-]|\\\W)*)"
)
_CAST_TO_NUMBER = re.compile(r"xsd:(?:double|decimal|float)\(\s*(?:COALESCE\(\s*)?[?$](\w+)")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_BIND = re.compile(r"(?m)^# Bind: +\?(\w+)")
PREFIXED_NAME = re.compile(r"(?<![\w?$-])((?:[^\W\d][\w.-]*+)?):((?:[\w:%-]|\\.|\.(?=\w))*+)")


def named_queries() -> dict[str, Path]:
    return {path.stem: path for path in sorted((QUERIES / "named").glob("*.rq"))}


def question_of(text: str) -> str:
    """A named query opens with it."""
    return text.removeprefix("# ").partition("\n")[0]


def variables_to_bind(text: str) -> list[str]:
    """Those that its comment asks for, unless the query has been edited to do without them."""
    used = re.findall(r"[?$](\w+)", keywords_of(text))
    return [name for name in _BIND.findall(text) if name in used]


def require_numbers(text: str, bindings: Mapping[str, str]) -> None:
    """A cast that fails is no error in SPARQL, and would silently leave out every row."""
    for name in _CAST_TO_NUMBER.findall(keywords_of(text)):
        if name in bindings and not _NUMBER.fullmatch(bindings[name]):
            problem = f"?{name} must be a number, and is {bindings[name]!r}"
            raise InputError(problem, hint="write it with a decimal point, such as 0.9")


def without_asking_for(text: str, variables: Collection[str]) -> str:
    return _BIND.sub(lambda comment: "#" if comment[1] in variables else comment[0], text)


def run_asked_for(text: str) -> tuple[str, bool]:
    """The kind of run that its comment says it is about, and whether another will do."""
    found = re.search(r"(?m)^# Run: +the latest (alignment|impact)(, if there is one)?", text)
    return (found[1], bool(found[2])) if found else ("", True)


def undeclared_names(text: str, known: Collection[str]) -> list[re.Match[str]]:
    """Each has its prefix and its local name as groups."""
    bare = keywords_of(text)
    declared = {"_", *known, *re.findall(r"(?i)\bPREFIX\s+([\w.-]*):", bare)}
    return [name for name in PREFIXED_NAME.finditer(bare) if name[1] not in declared]


def text_and_file(query: str) -> tuple[str, Path | None]:
    if query in named_queries():
        return query_text(f"named/{query}"), None
    # Unlike Path.is_file, this takes text of any length.
    if os.path.isfile(query) or query.lower().endswith((".rq", ".sparql")):  # noqa: PTH113
        return read_text(Path(query)), Path(query)
    if re.fullmatch(r"[\w./-]*", query):
        hint = "the named queries are " + ", ".join(named_queries())
        raise InputError(f"{query!r} is not SPARQL, a file or a named query", hint=hint)
    return query, None


def require_shallow(text: str, path: Path | None) -> None:
    depth = 0
    for token in _BRACKET.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth > MAX_QUERY_NESTING:
            raise InputError(f"the query is nested over {MAX_QUERY_NESTING} deep", path=path)


def keywords_of(text: str) -> str:
    """Strings, IRIs and comments are blanked out, so that only keywords are left to search."""
    return _BRACKET.sub(lambda token: token[0][0].ljust(len(token[0])), text)


def prologue_and_body(text: str) -> tuple[str, str]:
    prologue = _PROLOGUE.match(text)
    assert prologue is not None
    return prologue[0], text[prologue.end() :]


def from_clauses(text: str) -> list[re.Match[str]]:
    return [found for found in _FROM.finditer(text) if found["graph"]]


def graphs_from(text: str, prefixes: dict[str, str]) -> list[str]:
    """The IRIs of those that make the default graph, unless the query is malformed."""
    names = " ".join(clause["graph"] for clause in from_clauses(text) if not clause["named"])
    prologue, _ = prologue_and_body(text)
    query = Template(query_text("merging/graphs")).substitute(prologue=prologue, names=names)
    try:
        rows: Any = pyoxigraph.Store().query(query, prefixes=prefixes)
    except SyntaxError:
        return []
    return [graph.value for (graph,) in rows]


def term_for(value: str, prefixes: Mapping[str, str]) -> NamedNode | Literal:
    if iri := expanded(value, prefixes):
        return _named(iri)
    if re.match(r"<.*>$|urn:|[a-z]+://", value):
        return _named(value.strip("<>"))
    return Literal(value)


def _named(iri: str) -> NamedNode:
    try:
        return NamedNode(escaped(iri))
    except ValueError as error:
        raise InputError(f"{iri!r} is not a valid IRI: {error}") from error
