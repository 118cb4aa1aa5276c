"""What several pages need: the server's state, paging, and saving a verdict."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast
from urllib.parse import urlencode

from flask import g, redirect, request
from werkzeug import Response

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.review.edits import ConflictError, Wanted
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
    kept = {name: value for name, value in request.args.items() if name != "just"}
    return f"{request.path}?{urlencode(kept | changes)}"


def carry_last_action(endpoint: str, values: dict[str, Any]) -> None:
    """Links name the tab's last verdict, so that it can be undone from any page."""
    if endpoint != "static" and (done := request.args.get("done")):
        values.setdefault("done", done)


def chosen() -> tuple[str, str]:
    """The verdict in a form and, for a correction, the class that was picked or typed."""
    form = request.form
    return form.get("verdict", "correct"), form.get("pick") or form.get("typed", "")


def require_current(key: str) -> None:
    if request.form["result"] != key:
        raise ConflictError("the store has a newer result than this page shows")


def save(
    decide: Callable[[VerdictSheet], tuple[str, Wanted]], place: str, then: str = ""
) -> Response:
    """The next page names the action, so each tab undoes its own."""
    name = server_state().journal.record(decide, place, request.form.get("done", ""))
    return onwards(then or place, done=name, just="saved")


def onwards(place: str, **arguments: str) -> Response:
    return redirect(f"{place}{'&' if '?' in place else '?'}{urlencode(arguments)}", 303)
