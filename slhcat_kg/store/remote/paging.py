"""All the rows of a SELECT, from an endpoint that may cut them short without a word."""

import json
import re
from dataclasses import dataclass
from string import Template
from typing import Any

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import escaped
from slhcat_kg.store.graphs import query_text
from slhcat_kg.store.queries import from_clauses, keywords_of, prologue_and_body
from slhcat_kg.store.remote.endpoint import Endpoint, EndpointError

MAX_ROWS = 5_000_000

Rows = list[dict[str, Any]]  # as in SPARQL's JSON results


@dataclass(frozen=True)
class RemoteQuery:
    endpoint: Endpoint
    prologue: str
    body: str

    @classmethod
    def of(cls, endpoint: Endpoint, text: str) -> "RemoteQuery":
        return cls(endpoint, *prologue_and_body(text))

    @property
    def text(self) -> str:
        return f"{self.prologue}\n{self.body}"

    def answer(self) -> Any:
        answer = self.endpoint.request(self.text)
        try:
            return json.loads(answer.content, object_hook=_with_valid_term)
        except (ValueError, RecursionError, LookupError, TypeError) as error:
            problem = f"the answer ({answer.media_type}) is cut short, or no SPARQL result"
            raise self.endpoint.fault(problem, "is this the endpoint's address?") from error

    def first_rows(self) -> tuple[list[str], Rows]:
        content = self.answer()
        try:
            return list(content["head"]["vars"]), list(content["results"]["bindings"])
        except (KeyError, TypeError) as error:
            raise self.endpoint.fault("the answer holds no rows") from error

    def count(self) -> int:
        """However a server fails to count, nothing shows that its rows are all there are."""
        try:
            return int(self.wrapped("count").first_rows()[1][0]["rows_in_all"]["value"])
        except EndpointError as error:
            raise self._uncounted(error.cause) from error
        except (LookupError, TypeError, ValueError) as error:
            raise self._uncounted("its answer holds no number") from error

    def _uncounted(self, cause: str) -> InputError:
        problem = f"the rows were not counted, so some may be missing: {cause}"
        return self.endpoint.fault(problem, "a query that reaches its own LIMIT needs no count")

    def all_rows(self) -> tuple[list[str], Rows]:
        """They are counted by a second query, and fetched page by page if some are missing."""
        variables, rows = self.first_rows()
        if not rows or len(rows) == _limit_of(self.body):
            return variables, rows
        if (total := self.count()) < len(rows):
            raise self._uncounted(f"it sent {len(rows):,}, and counted {total:,}")
        if total > MAX_ROWS:
            raise self.endpoint.fault(f"the result has {total:,} rows; the limit is {MAX_ROWS:,}")
        return variables, self._paged(variables, len(rows), total) if total > len(rows) else rows

    def wrapped(self, name: str, **parts: int) -> "RemoteQuery":
        """Inside a query of queries/remote. A subquery cannot name graphs, so those move out."""
        clauses, inner = from_clauses(self.body), self.body
        for clause in reversed(clauses):
            inner = inner[: clause.start()] + inner[clause.end() :]
        dataset = " ".join(clause[0] for clause in clauses)
        template = Template(re.sub(r"(?m)^#.*\n", "", query_text(f"remote/{name}")))
        body = template.substitute(dataset=dataset, query=inner, **parts)
        return RemoteQuery(self.endpoint, self.prologue, body)

    def _paged(self, variables: list[str], size: int, total: int) -> Rows:
        body, offset = _in_total_order(self.body, variables)
        ordered = RemoteQuery(self.endpoint, self.prologue, body)
        rows: Rows = []
        while len(rows) < total:
            query = ordered.wrapped(
                "page", size=min(size, total - len(rows)), start=offset + len(rows)
            )
            if not (page := query.first_rows()[1]):
                break
            rows += page
        is_distinct = re.match(r"(?i)SELECT\s+DISTINCT", self.body)
        got = len({json.dumps(row, sort_keys=True) for row in rows}) if is_distinct else len(rows)
        if got != total:
            hint = "the server limits paging, or its data is changing; ask for less"
            raise self.endpoint.fault(
                f"only {got:,} of {total:,} rows came, a partial result", hint
            )
        return rows


def _limit_of(body: str) -> int | None:
    """
    >>> _limit_of("SELECT * {} limit 5"), _limit_of("SELECT * { { SELECT * {} LIMIT 5 } }")
    (5, None)
    """
    found = re.search(r"(?i)(?<![\w?$:])LIMIT\s+(\d+)", _without_values(body).rpartition("}")[2])
    return int(found[1]) if found else None


def _without_values(body: str) -> str:
    """The keywords, up to a VALUES block at the end."""
    keywords = keywords_of(body)
    values = re.search(r"(?is)\bVALUES\s*[(?$][^{}]*\{[^{}]*\}\s*$", keywords)
    return keywords[: values.start()] if values else keywords


def _in_total_order(body: str, variables: list[str]) -> tuple[str, int]:
    """Pages fit together only if no two different rows tie. The query's own order comes first.

    Its LIMIT and OFFSET are left to the pages, and the offset is returned.
    """
    keywords = _without_values(body)
    end = keywords.rfind("}")
    limit = re.compile(r"(?i)\b(LIMIT|OFFSET)\s+\d").search(keywords, end)
    cut = limit.start() if limit else len(keywords)
    start = "" if re.search(r"(?i)\bORDER\s+BY\b", keywords[end:]) else "ORDER BY"
    offset = re.search(r"(?i)\bOFFSET\s+(\d+)", keywords[cut:])
    keys = " ".join(f"?{name}" for name in variables)
    return f"{body[:cut]}\n{start} {keys} {body[len(keywords) :]}", int(offset[1]) if offset else 0


def _with_valid_term(part: dict[str, Any]) -> dict[str, Any]:
    if part.get("type") == "uri":
        return part | {"value": escaped(part["value"])}
    if part.get("type") == "bnode":  # Virtuoso's nodeID://b1 is no label
        return part | {"value": "b" + re.sub(r"\W", "", part["value"])}
    # Virtuoso calls an unnamed column callret-0, which is no variable.
    if "vars" in part:
        return part | {"vars": [name.replace("callret-", "callret") for name in part["vars"]]}
    return {key.replace("callret-", "callret"): value for key, value in part.items()}
