"""The overview, and the target's hierarchy."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.review.pages.common import paged, server_state, suggested
from slhcat_kg.review.risk_list import has_risks

pages = Blueprint("overview", __name__)


@pages.get("/")
def home() -> str | Response:
    if (catalog := server_state().store.catalog()).latest_run is None:
        return redirect(url_for("risks.ranking" if has_risks(catalog) else "query.form"))
    with server_state().alignment() as (_, run_index):
        sheet = server_state().journal.sheet()
        obeyed = dict(run_index.annotations).get("slhcat:decisionsFile", "")
        is_applied = obeyed.endswith(sheet.sha256) or not (obeyed or sheet.verdicts)
        return render_template(
            "overview.html", run_index=run_index, sheet=sheet, is_applied=is_applied
        )


@pages.get("/target")
def target() -> str:
    iri = request.args["iri"]
    with server_state().alignment() as (_, run_index):
        if iri not in run_index.targets.hierarchy and iri not in run_index.targets.direct:
            abort(404, "the target has no such class")
        page = paged(run_index.by_target.get(iri, ()))
        sheet = server_state().journal.sheet()
        return render_template("target.html", run_index=run_index, iri=iri, page=page, sheet=sheet)


@pages.get("/targets.json")
def suggestions() -> Response:
    with server_state().alignment() as (_, run_index):
        return suggested(run_index.targets)
