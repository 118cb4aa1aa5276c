"""A remote SPARQL endpoint: requests, and what to do when they fail."""

import email.utils
import re
import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import parse_qsl, quote, urlsplit

from slhcat_kg import __version__
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log
from slhcat_kg.model.settings import DEFAULT_TIMEOUT

MAX_ANSWER_BYTES = 512 * 2**20
MAX_WAIT_SECONDS = 120
ATTEMPTS = 4

_LONGEST_GET = 1500  # characters of a query; proxies cut long addresses
_TRANSIENT = (408, 429, 500, 502, 503, 504)


class RefusedError(InputError):
    """The server understood the request, and will not run that query."""


class Answer(NamedTuple):
    content: bytes
    media_type: str
    row_cap: int | None  # if the server says that it stopped at one


@dataclass(frozen=True)
class Endpoint:
    url: str
    timeout: float = DEFAULT_TIMEOUT  # in seconds, for each request
    graphs: Sequence[str] = ()  # in place of the server's default graph

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or "@" in parts.netloc:
            hint = "write it as https://dbpedia.org/sparql, with no user name or password"
            raise InputError("the endpoint is not a plain http or https address", hint=hint)

    def request(self, query: str, triples: bool = False) -> Answer:
        """Tries again after faults that may pass, and waits as long as the server asks."""
        for attempt in range(1, ATTEMPTS + 1):
            wait = 2.0 ** (attempt - 2)
            try:
                return self._send(query, triples)
            except HTTPError as error:
                problem = f"HTTP {error.code}: {_text_of(error)}"
                if error.code not in _TRANSIENT:
                    raise self.fault(
                        problem, kind=RefusedError if error.code == 400 else InputError
                    ) from error
                wait = _retry_after(error.headers.get("Retry-After", ""), wait)
            except (OSError, HTTPException, UnicodeError) as error:
                cause = getattr(error, "reason", error)
                is_late = isinstance(cause, TimeoutError)
                problem = f"no whole answer within {self.timeout:g} s" if is_late else str(cause)
            if wait > MAX_WAIT_SECONDS:
                raise self.fault(problem, f"it asks to be tried again in {wait:.0f} s")
            if attempt < ATTEMPTS:
                log.info("%s: %r; trying again in %g s", self.url, problem, wait)
                time.sleep(wait)
        raise self.fault(f"{problem} (tried {ATTEMPTS} times)")

    def fault(
        self, problem: str, hint: str = "", kind: type[InputError] = InputError
    ) -> InputError:
        return kind(f"{self.url}: {problem}", hint=hint)

    def _send(self, query: str, triples: bool) -> Answer:
        from SPARQLWrapper import GET, JSON, POST, RDFXML, SPARQLWrapper
        from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

        address, _, parameters = self.url.partition("#")[0].partition("?")
        client = SPARQLWrapper(quote(address, safe=":/%[]@+,;=~"), agent=f"slhcat-kg/{__version__}")
        client.setOnlyConneg(True)
        client.setReturnFormat(RDFXML if triples else JSON)
        client.setMethod(POST if len(query) > _LONGEST_GET else GET)
        client.timeout = self.timeout  # type: ignore[assignment]
        for name, value in (
            *parse_qsl(parameters),
            *(("default-graph-uri", g) for g in self.graphs),
        ):
            client.addParameter(name, value)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            client.setQuery(query)
        deadline = time.monotonic() + self.timeout
        try:
            response: Any = client.query().response
        except SPARQLWrapperException as error:
            if isinstance(refusal := error.__context__, HTTPError):
                refusal.msg = str(error).partition("Response:")[2].strip()[2:-1] or refusal.msg
                raise refusal from None
            raise
        with response:
            content = bytearray()
            while chunk := response.read1(2**20):
                content += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(content) > MAX_ANSWER_BYTES:
                    raise self.fault(f"an answer is over {MAX_ANSWER_BYTES >> 20} MiB")
            if response.length:
                raise HTTPException("the answer was cut short")
        # Out of time, Virtuoso sends what it has so far, as a success.
        if response.status == 206 or response.headers.get("X-SQL-State") == "S1TAT":
            raise HTTPException("the server ran out of time, and gave a partial result")
        cap = response.headers.get("X-SPARQL-MaxRows", "")
        return Answer(
            bytes(content), response.headers.get_content_type(), int(cap) if cap.isdigit() else None
        )


def _text_of(error: HTTPError) -> str:
    return " ".join(re.sub(r"<[^>]*>|\\n", " ", error.msg[:2000]).split())[:300]


def _retry_after(header: str, otherwise: float) -> float:
    """
    >>> _retry_after("7", 1), _retry_after("Thu, 01 Jan 2015 00:00:00 GMT", 1), _retry_after("", 1)
    (7.0, 0, 1)
    """
    if header.strip().isdigit():
        return float(header)
    try:
        return max(
            0, (email.utils.parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
        )
    except (ValueError, TypeError):
        return otherwise
