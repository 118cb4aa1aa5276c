"""What several pages need: the server's state, paging, and saving a verdict."""

import re
import secrets
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast
from urllib.parse import parse_qsl, urlencode

from flask import abort, g, jsonify, redirect, request
from werkzeug import Response

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Relation
from slhcat_kg.review.edits import ConflictError, Wanted
from slhcat_kg.review.judging import Choice
from slhcat_kg.review.names import Names
from slhcat_kg.review.state import ServerState

_PER_PAGE = 50


class Page(NamedTuple):
    rows: Sequence[Any]
    start: int
    total: int
    earlier: int | None  # the starts of its neighbours
    later: int | None


def server_state() -> ServerState:
    return cast(ServerState, g.server_state)


def place_in(rows: Sequence[Any], name: str) -> int:
    """The index that the address gives, or the nearest that there is."""
    return max(0, min(request.args.get(name, 0, type=int), len(rows) - 1))


def paged(rows: Sequence[Any]) -> Page:
    start = place_in(rows, "start")
    end = start + _PER_PAGE
    earlier = max(0, start - _PER_PAGE) if start else None
    return Page(rows[start:end], start, len(rows), earlier, end if end < len(rows) else None)


def page_link(**changes: Any) -> str:
    """This page, with other arguments."""
    arguments = {**request.args, "tab": g.tab, **changes}
    return f"{request.path}?{urlencode(arguments)}"


def tab_name() -> str:
    """Links and forms carry it, so that each tab undoes its own verdicts, from any page."""
    given = request.form.get("tab") or request.args.get("tab", "")
    return given if re.fullmatch(r"\w{1,32}", given) else secrets.token_hex(4)


def carry_tab(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint != "static":
        values.setdefault("tab", g.tab)


def chosen() -> Choice:
    """A button names a relation and a class at once."""
    form = request.form
    relation, _, picked = form.get("pick", "").partition(" ")
    relation = relation or form.get("relation", "")
    return Choice(
        form.get("verdict", "correct"),
        picked or form.get("typed", ""),
        (Relation.__members__.get(relation) or abort(400)) if relation else None,
        "confirmed" in form,
    )


def suggested(names: Names) -> Response:
    """For a field, as it is typed into."""
    text, fault = request.args["q"], ""
    try:
        names.find(text)
    except InputError as error:
        fault = "; ".join(filter(None, [error.problem, error.hint]))
    return jsonify(names=list(names.suggestions(text).items()), fault=fault if text else "")


def require_current(key: str) -> None:
    if request.form["result"] != key:
        raise ConflictError("the store has a newer result than this page shows")


def save(decide: Callable[[VerdictSheet], tuple[str, Wanted]], moves_on: bool = False) -> Response:
    """A form names its own page, to which an undo returns, and the one to move on to."""
    place = _own_page(request.form["place"])
    then = _own_page(request.form["then"]) if moves_on else place
    server_state().journal.record(decide, place, g.tab)
    return onwards(then)


def onwards(place: str) -> Response:
    path, _, query = place.partition("?")
    return redirect(f"{path}?{urlencode(dict(parse_qsl(query)) | {'tab': g.tab})}", 303)


def _own_page(address: str) -> str:
    return address if re.fullmatch(r"/[a-z][a-z/]*(\?.*)?", address) else abort(400)
