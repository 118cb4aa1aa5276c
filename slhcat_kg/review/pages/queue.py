"""The review queue."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.align.explain import explanation_of
from slhcat_kg.formats.verdict_sheet import VerdictSheet
from slhcat_kg.model.progress import counted
from slhcat_kg.review.edits import ConflictError, Wanted
from slhcat_kg.review.items import open_entries, queue
from slhcat_kg.review.judging import judged, runners_up
from slhcat_kg.review.pages.common import chosen, desk, place_in, require_current, save

pages = Blueprint("queue", __name__)
_COMING = 10


@pages.get("/queue")
def item() -> str:
    with desk().alignment() as (reader, digest):
        items = queue(digest, desk().journal.sheet())
        if not items:
            return render_template("queue.html", digest=digest, item=None)
        at = place_in(items, "at")
        group = items[at].group
        sample = items[at].sample()
        evidence = [e for entry in sample for e in explanation_of(reader, entry.iri).evidence]
        above = digest.targets.path(group.target)[-2:-1] if group.target else []
        return render_template(
            "queue.html",
            digest=digest,
            item=items[at],
            at=at,
            sample=sample,
            runners_up=list(dict.fromkeys([*runners_up(evidence, group.target), *above])),
            coming=items[at + 1 : at + 1 + _COMING],
            left=len(items),
            waiting=sum(len(entries) for group, entries in items if group.target),
            unmapped=sum(len(entries) for group, entries in items if not group.target),
        )


@pages.post("/queue")
def judge() -> Response:
    form = request.form
    with desk().alignment() as (_, digest):
        require_current(digest.key)
    group = digest.groups.get((form["group"], form["target"] or None))

    def decide(sheet: VerdictSheet) -> tuple[str, Wanted]:
        if not (entries := group and open_entries(group, sheet)):
            raise ConflictError()
        said, wanted = judged(digest, sheet, entries, *chosen())
        whom = counted(len(entries), "class") if entries[1:] else f"“{entries[0].label}”"
        return f"{said} for {whom}", wanted

    return save(decide, url_for(".item", at=form.get("at", 0, type=int)))
