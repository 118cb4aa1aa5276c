"""The review queue. An item's address is its root word and its result, whatever the order."""

import re
import secrets

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.progress import counted
from slhcat_kg.review.edits import ConflictError, Wanted
from slhcat_kg.review.items import Item, open_entries, queue
from slhcat_kg.review.judging import Judging, Sample, runners_up
from slhcat_kg.review.pages.common import chosen, place_in, require_current, save, server_state
from slhcat_kg.review.run_index import Group, RunIndex, explained_from

pages = Blueprint("queue", __name__)
_COMING = 10


@pages.get("/queue")
def item() -> str | Response:
    with server_state().alignment() as (reader, run_index):
        sheet = server_state().journal.sheet()
        items = queue(run_index, sheet)
        if "group" not in request.args:
            if items:
                return redirect(_address(items[place_in(items, "at")]))
            return render_template("queue.html", run_index=run_index, item=None)
        group = _group(run_index)
        at = next((n for n, one in enumerate(items) if one.group is group), None)
        shown = Item(group, []) if at is None else items[at]
        coming = items[0 if at is None else at + 1 :][:_COMING]
        sample = shown.sample()
        explained = [explained_from(reader, entry) for entry in sample]
        above = run_index.targets.path(group.target)[-2:-1] if group.target else []
        return render_template(
            "queue.html",
            run_index=run_index,
            sheet=sheet,
            judging=Judging(run_index, sheet),
            item=shown,
            at=at,
            address=_address,
            earlier=items[at - 1] if at else None,
            sample=sample,
            unseen=len({e.iri for e in shown.entries} - {e.iri for e in sample}),
            groups={v.group: 1 for e in sample for v in sheet.on(e.iri) if v.group},
            runners_up=list(dict.fromkeys([*runners_up(explained), *above])),
            coming=coming,
            left=len(items),
            waiting=sum(len(entries) for group, entries in items if group.target),
            unmapped=sum(len(entries) for group, entries in items if not group.target),
        )


@pages.post("/queue")
def judge() -> Response:
    with server_state().alignment() as (_, run_index):
        require_current(run_index.key)
    group, fingerprint = _group(run_index), request.form["settled"]
    shown = Item.as_shown(
        group, fingerprint if re.fullmatch("[0-9a-f]+", fingerprint) else abort(400)
    )

    def decide(sheet: VerdictSheet) -> tuple[str, Wanted]:
        still_open = {entry.iri for entry in open_entries(run_index, group, sheet)}
        if not (entries := [entry for entry in shown.entries if entry.iri in still_open]):
            raise ConflictError()
        sample = _sample(shown, still_open) if shown.entries[1:] else None
        said, wanted = Judging(run_index, sheet).judged(entries, chosen(), sample)
        if not sample:
            return f"{said} for “{entries[0].label}”", wanted
        unseen = sum(entry.iri not in sample.shown for entry in entries)
        whom = f"{counted(len(entries), 'class')} of “… {shown.word}”"
        return f"{said} for {whom}" + f", {unseen:,} of them unseen" * bool(unseen), wanted

    return save(decide, moves_on=True)


def _sample(shown: Item, still_open: set[str]) -> Sample:
    """By the rule of succession. A class of the sample that was judged apart is an exception."""
    iris = {entry.iri for entry in shown.sample()}
    word = re.sub(r"\W+", "_", shown.word)[-30:]
    confidence = (len(iris & still_open) + 1) / (len(iris) + 2)
    return Sample(f"{word}-{secrets.token_hex(4)}", iris, confidence)


def _address(one: Item) -> str:
    return url_for("queue.item", group=one.group.key, target=one.group.target)


def _group(run_index: RunIndex) -> Group:
    group = run_index.groups.get((request.values["group"], request.values.get("target") or None))
    return group or abort(404, "the latest run has no such item; the queue has the present ones")
