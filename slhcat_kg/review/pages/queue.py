"""The review queue."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.progress import counted
from slhcat_kg.review.edits import ConflictError, Wanted
from slhcat_kg.review.items import open_entries, queue
from slhcat_kg.review.judging import judged, runners_up
from slhcat_kg.review.pages.common import chosen, place_in, require_current, save, server_state
from slhcat_kg.review.run_index import explained_from

pages = Blueprint("queue", __name__)
_COMING = 10


@pages.get("/queue")
def item() -> str:
    with server_state().alignment() as (reader, run_index):
        items = queue(run_index, server_state().journal.sheet())
        if not items:
            return render_template("queue.html", run_index=run_index, item=None)
        at = place_in(items, "at")
        group = items[at].group
        sample = items[at].sample()
        explained = [explained_from(reader, entry) for entry in sample]
        above = run_index.targets.path(group.target)[-2:-1] if group.target else []
        return render_template(
            "queue.html",
            run_index=run_index,
            item=items[at],
            at=at,
            sample=sample,
            runners_up=list(dict.fromkeys([*runners_up(explained), *above])),
            coming=items[at + 1 : at + 1 + _COMING],
            left=len(items),
            waiting=sum(len(entries) for group, entries in items if group.target),
            unmapped=sum(len(entries) for group, entries in items if not group.target),
        )


@pages.post("/queue")
def judge() -> Response:
    form = request.form
    with server_state().alignment() as (_, run_index):
        require_current(run_index.key)
    group = run_index.groups.get((form["group"], form["target"] or None))

    def decide(sheet: VerdictSheet) -> tuple[str, Wanted]:
        if not (entries := group and open_entries(run_index, group, sheet)):
            raise ConflictError()
        said, wanted = judged(run_index, sheet, entries, *chosen())
        whom = counted(len(entries), "class") if entries[1:] else f"“{entries[0].label}”"
        return f"{said} for {whom}", wanted

    return save(decide, url_for(".item", at=form.get("at", 0, type=int)))
