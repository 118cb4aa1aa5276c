"""The verdicts so far, and taking them back."""

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.review.edits import Wanted, require_unchanged, verdicts_checksum
from slhcat_kg.review.pages.common import onwards, paged, save, server_state

pages = Blueprint("verdicts", __name__)


@pages.get("/verdicts")
def listing() -> str:
    sheet, run_index = server_state().journal.sheet(), server_state().run_index_if_any()
    vanished = [v for v in sheet.verdicts if run_index and not v.about and run_index.lacks(v)]
    return render_template(
        "verdicts.html",
        run_index=run_index,
        sheet=sheet,
        vanished=vanished,
        page=paged((vanished if "vanished" in request.args else sheet.verdicts)[::-1]),
        verdicts_checksum=verdicts_checksum,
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
    action = server_state().journal.undo(request.form["done"])
    return onwards(action.place, done=action.previous, just="undone")
