"""Whole results from an endpoint that may cut them short without a word."""

import json
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from pyoxigraph import (
    DefaultGraph,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Store,
    parse_query_results,
)

from slhcat_kg.formats.rdf_reader import load_rdf
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.names import escaped
from slhcat_kg.model.progress import log
from slhcat_kg.model.vocabulary import PREFIXES
from slhcat_kg.store.endpoint import Endpoint, RefusedError
from slhcat_kg.store.graphs import query_text
from slhcat_kg.store.queries import Results, keywords_of, term_for, text_and_file

MAX_ROWS = 5_000_000

_PROLOGUE = re.compile(r"(?is)(?:\s++|#[^\n]*+|PREFIX\s*[^\s:]*:\s*<[^>]*>|BASE\s*<[^>]*>)*+")
_FORM = re.compile(r"(?i)(SELECT|ASK|CONSTRUCT|DESCRIBE)\b")
_DATASET = re.compile(r"(?i)\bFROM\s*(?:NAMED\s*)?(?:<[^<>\s]*>|\w*:[\w-]*)")


def query_endpoint(
    endpoint: Endpoint, query: str, bindings: Mapping[str, str] | None = None
) -> Results:
    """Run SPARQL text or a file of it. The result is whole, or else an error."""
    text, path = text_and_file(query)
    prologue, body = _split(text)
    if not (form := _FORM.match(body)):
        raise InputError("only SELECT, ASK, CONSTRUCT and DESCRIBE are sent", path=path)
    for prefix, namespace in PREFIXES.items():
        if re.search(rf"(?<![\w-]){prefix}:", body) and not re.search(rf"\s{prefix}:", prologue):
            prologue += f"\nPREFIX {prefix}: <{namespace}>\n"
    if bindings:
        values = " ".join(str(term_for(value, PREFIXES)) for value in bindings.values())
        body += f"\nVALUES ({' '.join(f'?{name}' for name in bindings)}) {{ ({values}) }}"
    if form[1].upper() == "SELECT":
        return select(endpoint, prologue + body)
    if form[1].upper() == "ASK":
        return _parsed(endpoint, _json(endpoint, prologue + body)[0])
    return _triples(endpoint, prologue + body)


def select(endpoint: Endpoint, query: str, must_count: bool = False) -> QuerySolutions:
    """The rows are counted by a second query, and fetched page by page if some are missing."""
    content, cap = _json(endpoint, query)
    try:
        rows, variables = content["results"]["bindings"], content["head"]["vars"]
    except (KeyError, TypeError) as error:
        raise endpoint.fault("the answer holds no rows") from error
    prologue, body = _split(query)
    head, brace, rest = body.partition("{")  # a subquery cannot name graphs, so that moves out
    dataset, body = " ".join(_DATASET.findall(head)), _DATASET.sub("", head) + brace + rest

    def fetch(name: str, **parts: Any) -> Any:
        template = Template(re.sub(r"(?m)^#.*\n", "", query_text(f"remote/{name}")))
        wrapped = prologue + template.substitute(dataset=dataset, **parts)
        return _json(endpoint, wrapped)[0]["results"]["bindings"]

    try:
        total = int(fetch("count", query=body)[0]["rows_in_all"]["value"]) if rows else 0
    except (RefusedError, LookupError, TypeError, ValueError) as error:
        if must_count or (cap and len(rows) >= cap):
            raise endpoint.fault(
                f"the rows may be cut short, and cannot be counted: {error}"
            ) from error
        log.warning("%s would not count the rows, so some may be missing", endpoint.url)
        total = len(rows)
    if total > MAX_ROWS:
        raise endpoint.fault(f"the result has {total:,} rows, and the limit is {MAX_ROWS:,}")
    if total > len(rows):
        size, rows = len(rows), []
        ordered = _in_total_order(body, variables)
        while len(rows) < total and (
            page := fetch("page", query=ordered, size=size, start=len(rows))
        ):
            rows += page
        is_distinct = re.match(r"(?i)SELECT\s+DISTINCT", body)
        got = len({json.dumps(row, sort_keys=True) for row in rows}) if is_distinct else len(rows)
        if got != total:
            hint = "the server limits paging, or its data is changing; ask for less"
            raise endpoint.fault(f"only {got:,} of {total:,} rows came, a partial result", hint)
    solutions = _parsed(endpoint, {"head": {"vars": variables}, "results": {"bindings": rows}})
    assert isinstance(solutions, QuerySolutions)
    return solutions


def _in_total_order(body: str, variables: list[str]) -> str:
    """Pages fit together only if no two different rows tie. The query's own order comes first."""
    values = re.search(r"(?is)\bVALUES\s*\([^{}]*\{[^{}]*\}\s*$", body)
    main = body[: values.start()] if values else body
    keywords = keywords_of(main)
    end = keywords.rfind("}")
    limit = re.compile(r"(?i)\b(LIMIT|OFFSET)\s+\d").search(keywords, end)
    modifiers, cut = keywords[end:], limit.start() if limit else len(main)
    keys = " ".join(f"?{name}" for name in variables)
    start = "" if re.search(r"(?i)\bORDER\s+BY\b", modifiers) else "ORDER BY"
    return f"{body[:cut]}\n{start} {keys} {body[cut:]}"


def _split(query: str) -> tuple[str, str]:
    prologue = _PROLOGUE.match(query)
    assert prologue is not None
    return prologue[0], query[prologue.end() :]


def _json(endpoint: Endpoint, query: str) -> tuple[Any, int | None]:
    answer = endpoint.request(query)
    try:
        return json.loads(answer.content, object_hook=_with_valid_iri), answer.row_cap
    except (ValueError, RecursionError) as error:
        problem = f"the answer ({answer.media_type}) is cut short, or no SPARQL result"
        raise endpoint.fault(problem, "is this the endpoint's address?") from error


def _with_valid_iri(part: dict[str, Any]) -> dict[str, Any]:
    if part.get("type") == "uri":
        return part | {"value": escaped(part["value"])}
    if part.get("type") == "bnode":  # Virtuoso's nodeID://b1 is no label
        return part | {"value": "b" + re.sub(r"\W", "", part["value"])}
    return part


def _parsed(endpoint: Endpoint, content: Any) -> Results:
    text = json.dumps(content)
    try:
        if isinstance(trial := parse_query_results(text, QueryResultsFormat.JSON), QuerySolutions):
            list(trial)  # so that a fault comes before any output
    except SyntaxError as error:
        raise endpoint.fault(f"the answer is no valid SPARQL result: {error}") from error
    return parse_query_results(text, QueryResultsFormat.JSON)


def _triples(endpoint: Endpoint, query: str) -> Results:
    answer, store = endpoint.request(query, triples=True), Store()
    if answer.row_cap:
        hint = "use SELECT, which is fetched page by page"
        raise endpoint.fault(
            f"the server stopped at {answer.row_cap:,} rows, a partial result", hint
        )
    syntax = RdfFormat.from_media_type(answer.media_type)
    if syntax not in (RdfFormat.RDF_XML, RdfFormat.TURTLE, RdfFormat.N_TRIPLES):
        raise endpoint.fault(f"the answer is {answer.media_type}, and not RDF")
    with tempfile.TemporaryDirectory() as folder:  # as a file, it gets every reader's guards
        path = Path(folder, f"answer.{syntax.file_extension}")
        path.write_bytes(answer.content)
        try:
            load_rdf(store, path, DefaultGraph())
        except InputError as error:
            if not re.search("holds no triples|is empty", error.problem):
                raise endpoint.fault(error.problem) from error
    return store.query(query_text("remote/triples"))
