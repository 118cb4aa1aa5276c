"""The verdicts so far, and taking them back."""

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.formats.verdict_sheet import VerdictSheet
from slhcat_kg.review.edits import Wanted, require_unchanged, seal
from slhcat_kg.review.pages.common import desk, onwards, paged, save

pages = Blueprint("verdicts", __name__)


@pages.get("/verdicts")
def listing() -> str:
    sheet, digest = desk().journal.sheet(), desk().digest_if_any()
    vanished = [v for v in sheet.verdicts if digest and not v.about and digest.lacks(v)]
    return render_template(
        "verdicts.html",
        digest=digest,
        sheet=sheet,
        vanished=vanished,
        page=paged((vanished if "vanished" in request.args else sheet.verdicts)[::-1]),
        seal=seal,
    )


@pages.post("/verdicts/withdraw")
def withdraw() -> Response:
    """All the verdicts on one class or mapping, since a correction is two rows."""
    iri = request.form["iri"]

    def decide(sheet: VerdictSheet) -> tuple[str, Wanted]:
        require_unchanged(sheet, [iri], request.form["seen"])
        label = (sheet.on(iri) or abort(400))[0].subject_label or iri
        return f"Withdrew the verdicts on “{label}”", {iri: []}

    is_on_its_page = "on_its_page" in request.form
    return save(decide, url_for("classes.one", iri=iri) if is_on_its_page else url_for(".listing"))


@pages.post("/undo")
def undo() -> Response:
    action = desk().journal.undo(request.form["done"])
    return onwards(action.place, done=action.previous, just="undone")
