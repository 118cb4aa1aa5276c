"""The overview, and the target's hierarchy."""

from flask import Blueprint, abort, jsonify, redirect, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.model.errors import InputError
from slhcat_kg.review.pages.common import desk, paged

pages = Blueprint("overview", __name__)


@pages.get("/")
def home() -> str | Response:
    if (catalog := desk().store.catalog()).latest_run is None:
        has_risks = catalog.latest_comparison and "risks" in catalog.latest_comparison.roles
        return redirect(url_for("risks.ranking" if has_risks else "query.form"))
    with desk().alignment() as (_, digest):
        sheet = desk().journal.sheet()
        obeyed = dict(digest.annotations).get("slhcat:decisionsFile", "")
        is_applied = obeyed.endswith(sheet.sha256) or not (obeyed or sheet.verdicts)
        return render_template("overview.html", digest=digest, sheet=sheet, is_applied=is_applied)


@pages.get("/target")
def target() -> str:
    iri = request.args["iri"]
    with desk().alignment() as (_, digest):
        if iri not in digest.targets.hierarchy and iri not in digest.targets.direct:
            abort(404, "the target has no such class")
        page = paged([entry for entry in digest.entries if entry.outcome.target == iri])
        sheet = desk().journal.sheet()
        return render_template("target.html", digest=digest, iri=iri, page=page, sheet=sheet)


@pages.get("/targets.json")
def suggestions() -> Response:
    with desk().alignment() as (_, digest):
        text, fault = request.args["q"], ""
        try:
            digest.targets.find(text)
        except InputError as error:
            fault = "; ".join(filter(None, [error.problem, error.hint]))
        return jsonify(names=digest.targets.suggestions(text), fault=fault)
