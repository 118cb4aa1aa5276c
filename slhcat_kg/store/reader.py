"""Reading one snapshot of a store: finding graphs by name, and running users' queries."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote

import pyoxigraph
from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples, Variable

from slhcat_kg.formats.files import read_text
from slhcat_kg.model.bundled import QUERIES
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.vocabulary import PREFIXES
from slhcat_kg.store.catalog import INPUT_ROLES, RESULT_ROLES, Catalog, Comparison, Run
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs import graph_iri

Results: TypeAlias = QuerySolutions | QueryBoolean | QueryTriples

MAX_QUERY_NESTING = 100  # Oxigraph's parser recurses on brackets
_BRACKET = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|<[^<>\s]*+>|#.*|[][(){}]""")
_FROM = re.compile(r"(?i)(?<![\w?$:-])FROM\s*(NAMED\s*)?(<|\w*:)")
_SERVICE = re.compile(r"(?i)(?<![\w?$:-])SERVICE(?![\w:-])")
_UPDATE = re.compile(r"(?i)(^|[\s>])(insert|delete)\s*(data|where|\{)|^\s*(drop|clear|load)\s")


def named_queries() -> dict[str, Path]:
    return {path.stem: path for path in sorted((QUERIES / "named").glob("*.rq"))}


def find_graphs(catalog: Catalog, name: str) -> list[str]:
    """The graphs meant by a role in the latest run, a name, an IRI, a path or a file name."""
    if catalog.latest_run and name in (*INPUT_ROLES, *RESULT_ROLES):
        return catalog.latest_run.graphs(name)
    for iri in (graph_iri(name), Path(name).resolve().as_uri()):
        if iri in catalog.graphs:
            return [iri]
    if catalog.latest_comparison and name in catalog.latest_comparison.roles:
        return [catalog.latest_comparison.roles[name]]
    found = [iri for iri in catalog.graphs if iri.endswith("/" + quote(name))]
    if len(found) != 1:
        problem = f"the store has {'several graphs' if found else 'no graph'} called {name!r}"
        raise InputError(problem, hint="choose from " + ", ".join(found or catalog.graphs))
    return found


@dataclass(frozen=True)
class Reader:
    database: pyoxigraph.Store
    catalog: Catalog

    def latest_run(self) -> Run:
        run = self.catalog.latest_run
        if run is None:
            raise InputError("the store holds no alignment", hint="run `slhcat-kg align` first")
        for iri, revision in run.input_revisions.items():
            if self.catalog.graphs[iri].revision != revision:
                problem = f"{iri} has changed since it was aligned"
                hint = "run `slhcat-kg align` again; `query --graph` still reaches each graph"
                raise InputError(problem, hint=hint)
        return run

    def graphs(self, *roles: str) -> Graphs:
        run = self.latest_run()
        return Graphs(self.database, [iri for role in roles for iri in run.graphs(role)])

    def query(self, query: str, graphs: Sequence[str], bindings: Mapping[str, str]) -> Results:
        text, path = _text_and_file(query)
        _require_shallow(text, path)
        keywords = _BRACKET.sub(_mask, text)
        if _SERVICE.search(keywords):
            raise InputError("SERVICE is not supported: queries stay in the store", path=path)
        comparison = self.catalog.latest_comparison
        run = comparison if comparison and comparison.default else self.catalog.latest_run
        if graphs:
            default = [iri for name in graphs for iri in find_graphs(self.catalog, name)]
        elif isinstance(run, Comparison):
            default = run.default
        elif run:
            default = list(self.graphs(*INPUT_ROLES, *RESULT_ROLES).iris)
        else:
            default = list(self.catalog.graphs)
        for variable in re.findall(r"^# Bind: +\?(\w+)", text, re.MULTILINE):
            if variable not in bindings:
                hint = f"add --bind {variable}=IRI, for example --bind {variable}=dbo:Lake"
                raise InputError(f"the query needs a value for ?{variable}", hint=hint)
        prefixes = PREFIXES | ({"run": run.namespace} if run else {})
        try:
            return self.database.query(
                text,
                prefixes=prefixes,
                default_graph=None if _FROM.search(keywords) else [NamedNode(g) for g in default],
                substitutions={Variable(k): _term(v, prefixes) for k, v in bindings.items()},
            )
        except SyntaxError as error:
            raise _bad_query(error, text, path) from error
        except (ValueError, RuntimeError, OSError) as error:
            raise InputError(f"the query cannot be run: {error}", path=path) from error


def _text_and_file(query: str) -> tuple[str, Path | None]:
    if query in named_queries():
        return read_text(named_queries()[query]), None
    # Unlike Path.is_file, this takes text of any length.
    if os.path.isfile(query) or query.lower().endswith((".rq", ".sparql")):  # noqa: PTH113
        return read_text(Path(query)), Path(query)
    if re.fullmatch(r"[\w./-]*", query):
        hint = "the named queries are " + ", ".join(named_queries())
        raise InputError(f"{query!r} is not SPARQL, a file or a named query", hint=hint)
    return query, None


def _require_shallow(text: str, path: Path | None) -> None:
    depth = 0
    for token in _BRACKET.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth > MAX_QUERY_NESTING:
            raise InputError(f"the query is nested over {MAX_QUERY_NESTING} deep", path=path)


def _mask(token: re.Match[str]) -> str:
    """Empties strings, IRIs and comments, so that only keywords are left to search."""
    return token.group()[0]


def _term(value: str, prefixes: Mapping[str, str]) -> NamedNode | Literal:
    prefix, colon, name = value.partition(":")
    if colon and prefix in prefixes:
        return NamedNode(prefixes[prefix] + name)
    if re.match(r"<.*>$|urn:|[a-z]+://", value):
        return NamedNode(value.strip("<>"))
    return Literal(value)


def _bad_query(error: SyntaxError, text: str, path: Path | None) -> InputError:
    if _UPDATE.search(text):
        return InputError("updates are not allowed", hint="use SELECT, ASK or CONSTRUCT", path=path)
    position = re.match(r"error at (\d+):(\d+): (.*)", str(error), re.DOTALL)
    if position is None:
        return InputError(f"bad query: {error}", path=path)
    line, column, expected = position.groups()
    problem = f"bad query at line {line}, column {column}: {' '.join(expected.split())[:120]}"
    return InputError(problem, path=path, line=int(line))
