"""Users' queries at a remote endpoint. A result is whole, or else an error."""

import json
import re
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyoxigraph import (
    DefaultGraph,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Store,
    parse_query_results,
)

from slhcat_kg.formats.ontologies.rdf_reader import load_rdf
from slhcat_kg.model.errors import EmptyFileError, InputError
from slhcat_kg.model.vocabulary import PREFIXES
from slhcat_kg.store.graphs import query_text
from slhcat_kg.store.queries import Results, keywords_of, prologue_and_body, term_for, text_and_file
from slhcat_kg.store.remote.endpoint import Endpoint
from slhcat_kg.store.remote.paging import MAX_ROWS, RemoteQuery

_FORM = re.compile(r"(?i)(SELECT|ASK|CONSTRUCT|DESCRIBE)\b")
_BEFORE_THE_PATTERN = re.compile(
    r"(?is)CONSTRUCT\s*\{[^}]*\}|CONSTRUCT|DESCRIBE.*?(?=\bFROM\b|\bWHERE\b|\{)"
)


def query_endpoint(
    endpoint: Endpoint, query: str, bindings: Mapping[str, str] | None = None
) -> Results:
    """Run SPARQL text, or a file of it."""
    text, path = text_and_file(query)
    prologue, body = prologue_and_body(text)
    if not (form := _FORM.match(body)):
        raise InputError("only SELECT, ASK, CONSTRUCT and DESCRIBE are sent", path=path)
    for prefix, namespace in PREFIXES.items():
        if re.search(rf"(?<![\w-]){prefix}:", body) and not re.search(
            rf"(?i:PREFIX)\s*{prefix}:", keywords_of(prologue)
        ):
            prologue += f"\nPREFIX {prefix}: <{namespace}>"
    if bindings:
        values = " ".join(str(term_for(value, PREFIXES)) for value in bindings.values())
        body += f"\nVALUES ({' '.join(f'?{name}' for name in bindings)}) {{ ({values}) }}"
    remote = RemoteQuery(endpoint, prologue, body)
    if form[1].upper() == "SELECT":
        return solutions(remote)
    return _truth(remote) if form[1].upper() == "ASK" else _triples(remote)


def solutions(query: RemoteQuery) -> QuerySolutions:
    variables, rows = query.all_rows()
    found = _parsed(query.endpoint, {"head": {"vars": variables}, "results": {"bindings": rows}})
    assert isinstance(found, QuerySolutions)
    return found


def _parsed(endpoint: Endpoint, content: Any) -> Results:
    text = json.dumps(content)
    try:
        if isinstance(trial := parse_query_results(text, QueryResultsFormat.JSON), QuerySolutions):
            list(trial)  # so that a fault comes before any output
    except SyntaxError as error:
        raise endpoint.fault(f"the answer is no valid SPARQL result: {error}") from error
    return parse_query_results(text, QueryResultsFormat.JSON)


def _truth(query: RemoteQuery) -> Results:
    answer = _parsed(query.endpoint, query.answer())
    if isinstance(answer, QuerySolutions):  # Virtuoso answers with a row, or with none
        is_true = any(row[0].value in ("1", "true") for row in answer)
        return _parsed(query.endpoint, {"head": {}, "boolean": is_true})
    return answer


def _triples(query: RemoteQuery) -> Results:
    endpoint, store = query.endpoint, Store()
    answer = endpoint.request(query.text, triples=True)
    syntax = RdfFormat.from_media_type(answer.media_type)
    if syntax not in (RdfFormat.RDF_XML, RdfFormat.TURTLE, RdfFormat.N_TRIPLES):
        raise endpoint.fault(f"the answer is {answer.media_type}, and not RDF")
    with tempfile.TemporaryDirectory() as folder:  # as a file, it gets every reader's guards
        path = Path(folder, f"answer.{syntax.file_extension}")
        path.write_bytes(answer.content)
        try:
            load_rdf(store, path, DefaultGraph())
        except EmptyFileError:
            pass
        except InputError as error:
            raise endpoint.fault(error.problem) from error
    _require_uncapped(query, len(store))
    return store.query(query_text("remote/triples"))


def _require_uncapped(query: RemoteQuery, triples: int) -> None:
    """Triples cannot be paged, and Virtuoso cuts the rows behind them without saying so."""
    rows = 0
    if start := _BEFORE_THE_PATTERN.match(keywords_of(query.body)):
        rows = replace(query, body="SELECT * " + query.body[start.end() :]).count()
    probe = query.wrapped("anything", size=min(max(rows, triples) + 1, MAX_ROWS))
    cap = len(probe.first_rows()[1])
    if (cap < rows or triples in (cap, cap + 1)) and probe.count() > cap:
        hint = "use SELECT, which is fetched page by page"
        raise query.endpoint.fault(f"the server stops at {cap:,} rows, a partial result", hint)
