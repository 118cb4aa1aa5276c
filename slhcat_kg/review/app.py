"""The Flask application: its pages, and what a fault looks like."""

from functools import partial

from flask import Flask, Response, g, render_template, request
from werkzeug.exceptions import HTTPException

from slhcat_kg.model.errors import InputError
from slhcat_kg.review import guards, wording
from slhcat_kg.review.edits import ConflictError, UnconfirmedError, verdicts_checksum
from slhcat_kg.review.pages import classes, overview, query, queue, risks, sparql, verdicts
from slhcat_kg.review.pages.common import carry_tab, page_link, tab_name
from slhcat_kg.review.state import NotReadyError, ServerState
from slhcat_kg.store.bounded import CutOffError

_STATUS = {ConflictError: 409, UnconfirmedError: 409, CutOffError: 503, NotReadyError: 503}


def create_app(server_state: ServerState, token: str | None) -> Flask:
    app = Flask(__package__)
    wording.install(app.jinja_env)
    app.jinja_env.globals |= {"page_link": page_link, "journal": server_state.journal}
    app.jinja_env.globals["verdicts_checksum"] = verdicts_checksum

    @app.before_request
    def share_state() -> None:
        g.server_state, g.tab = server_state, tab_name()

    app.before_request(guards.refuse_other_sites)
    if token:
        app.before_request(partial(guards.require_token, token))
    app.after_request(guards.confine)
    app.url_defaults(carry_tab)
    for module in (overview, classes, queue, risks, verdicts, query, sparql):
        app.register_blueprint(module.pages)
    app.register_error_handler(InputError, _our_fault)
    app.register_error_handler(HTTPException, _http_fault)
    return app


def _our_fault(error: InputError) -> Response:
    waits = isinstance(error, NotReadyError) and request.method == "GET"
    asks = isinstance(error, UnconfirmedError)
    return _fault(_STATUS.get(type(error), 400), str(error), error.hint, waits=waits, asks=asks)


def _http_fault(error: HTTPException) -> Response:
    response = _fault(error.code or 500, error.description or error.name)
    response.allow.update(error.get_response().allow)
    if error.code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _fault(status: int, problem: str, hint: str = "", **kind: bool) -> Response:
    if request.path == "/sparql" or status in (401, 403):
        text = f"{problem}\n" + f"hint: {hint}\n" * bool(hint)
        return Response(text, status, mimetype="text/plain")
    return Response(render_template("fault.html", problem=problem, hint=hint, **kind), status)
