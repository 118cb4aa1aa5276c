"""Search, and the page of one class of the source."""

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.align.explain import explanation_of
from slhcat_kg.formats.verdict_sheet import VerdictSheet
from slhcat_kg.review.digest import Digest, Entry
from slhcat_kg.review.edits import Wanted, require_unchanged, seal
from slhcat_kg.review.judging import judged, runners_up
from slhcat_kg.review.pages.common import chosen, desk, paged, require_current, save
from slhcat_kg.review.tally import bin_of
from slhcat_kg.store.members import titles_of
from slhcat_kg.store.surroundings import Surroundings

pages = Blueprint("classes", __name__)
_MEMBERS = 15


@pages.get("/search")
def search() -> str:
    text, asked = request.args.get("q", ""), request.args
    with desk().alignment() as (_, digest):
        entries = digest.search(text)
        if "group" in asked:
            group = digest.groups.get((asked["group"], asked.get("target") or None))
            entries = group.entries if group else []
        if method := asked.get("method"):
            entries = [entry for entry in entries if entry.outcome.method == method]
        if (tenth := asked.get("tenth", type=int)) is not None:
            entries = [
                e for e in entries if e.outcome.target and bin_of(e.outcome.confidence) == tenth
            ]
        return render_template(
            "search.html",
            digest=digest,
            page=paged(entries),
            tenth=tenth,
            sheet=desk().journal.sheet(),
            targets=digest.targets.matching(text) if text.strip() else [],
        )


@pages.get("/class")
def one() -> str:
    with desk().alignment() as (reader, digest):
        entry = _entry(digest, request.args["iri"], request.args.get("target"))
        explanation, source = explanation_of(reader, entry.iri), reader.graphs("source")
        sheet = desk().journal.sheet()
        return render_template(
            "class.html",
            digest=digest,
            entry=entry,
            explanation=explanation,
            runners_up=runners_up(explanation.evidence, entry.outcome.target),
            members=titles_of(source, entry.iri, _MEMBERS + 1),
            most=_MEMBERS,
            around=Surroundings.of(source, entry.iri),
            verdicts=sheet.on(entry.iri),
            seen=seal(sheet, [entry.iri]),
        )


@pages.post("/class")
def judge() -> Response:
    form = request.form
    with desk().alignment() as (_, digest):
        require_current(digest.key)
        entry = _entry(digest, form["iri"], form["target"])

    def decide(sheet: VerdictSheet) -> tuple[str, Wanted]:
        require_unchanged(sheet, [entry.iri], form["seen"])
        said, wanted = judged(digest, sheet, [entry], *chosen())
        return f"{said} for “{entry.label}”", wanted

    return save(decide, url_for(".one", iri=entry.iri, target=entry.outcome.target))


def _entry(digest: Digest, iri: str, target: str | None) -> Entry:
    entries = digest.by_iri.get(iri) or abort(404, "the latest run has no such class")
    return next((entry for entry in entries if entry.outcome.target == target), entries[0])
