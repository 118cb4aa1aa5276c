"""The result of `impact`: each mapping at risk, before and after, with its suggestion."""

from functools import partial

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.iris import is_literal
from slhcat_kg.model.lookups import is_retired, label_of
from slhcat_kg.model.risk import LIKELY, Action
from slhcat_kg.review.edits import Wanted, require_unchanged, verdicts_checksum
from slhcat_kg.review.pages.common import paged, place_in, require_current, save, server_state
from slhcat_kg.review.risk_judging import PageRuling, judged
from slhcat_kg.review.risk_list import releases_of
from slhcat_kg.review.surroundings import Surroundings
from slhcat_kg.store.reader import Reader

pages = Blueprint("risks", __name__)


@pages.get("/impact")
def ranking() -> str:
    with server_state().impact() as (reader, risks):
        state = PageRuling(server_state().journal.sheet(), risks, reader).state
        return render_template(
            "risks.html",
            page=paged(risks.rows),
            first_open=next((n for n, r in enumerate(risks.rows) if not state(r)), None),
            likely=sum(row.risk > LIKELY for row in risks.rows),
            label=partial(_label, reader),
            state=state,
        )


@pages.get("/impact/mapping")
def one() -> str:
    with server_state().impact() as (reader, risks):
        at, sheet = place_in(risks.rows, "at"), server_state().journal.sheet()
        row = risks.rows[at] if risks.rows else abort(404, "no mapping is at risk")
        ruling = PageRuling(sheet, risks, reader)
        ends = {"subject": row.mapping.subject, "object": row.mapping.object}
        new = {iri for o in row.options for iri in (o.subject, o.object)} - set(ends.values())
        return render_template(
            "risk.html",
            risks=risks,
            row=row,
            at=at,
            options=ruling.open_options(row),
            is_judged=bool(sheet.on(row.mapping.key)),
            advises_removal=row.action is Action.REMOVE,
            ends={
                role: [Surroundings.of(release, iri) for release in releases_of(reader, iri)]
                for role, iri in ends.items()
                if not is_literal(iri)
            },
            offered=[Surroundings.of(releases_of(reader, iri)[1], iri) for iri in sorted(new)[:3]],
            label=partial(_label, reader),
            state=ruling.state(row),
            seen=verdicts_checksum(sheet, [row.mapping.key]),
        )


@pages.post("/impact/mapping")
def judge() -> Response:
    form, at = request.form, request.form.get("at", -1, type=int)
    with server_state().impact() as (reader, risks):
        require_current(risks.key)
        row = risks.rows[at] if 0 <= at < len(risks.rows) else abort(400)
        labels = {
            iri: _label(reader, iri) for s, _, o in (row.mapping, *row.options) for iri in (s, o)
        }

    def decide(sheet: VerdictSheet) -> tuple[str, Wanted]:
        require_unchanged(sheet, [row.mapping.key], form["seen"])
        return judged(sheet, row, form["verdict"], labels, risks.versions)

    here, after = url_for(".one", at=at), url_for(".one", at=at + 1)
    if form["verdict"] in (
        "refuse",
        "withdraw",
    ):  # the mapping is still to be kept or removed
        return save(decide, here)
    return save(decide, here, after if at + 1 < len(risks.rows) else url_for(".ranking"))


def _label(reader: Reader, iri: str) -> str:
    """As it is now, unless it is retired."""
    old, new = releases_of(reader, iri)
    return label_of(new if new.facts.describes(iri) and not is_retired(new, iri) else old, iri)
