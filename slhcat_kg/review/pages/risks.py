"""The result of `impact`: each mapping at risk, before and after, with its suggestion."""

from functools import partial

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from slhcat_kg.formats.verdict_sheet import VerdictSheet
from slhcat_kg.model.correspondence import Correspondence, Statement
from slhcat_kg.model.risk import LIKELY, REMOVE
from slhcat_kg.review.journal import Wanted, merged, require_unchanged, seal
from slhcat_kg.review.pages.common import desk, paged, place_in, require_current, save
from slhcat_kg.review.risk_list import Risk, RiskList, releases_of
from slhcat_kg.store.reader import Reader
from slhcat_kg.store.source import is_retired, label_of
from slhcat_kg.store.surroundings import Surroundings

pages = Blueprint("risks", __name__)


@pages.get("/impact")
def ranking() -> str:
    with desk().impact() as (reader, risks):
        return render_template(
            "risks.html",
            page=paged(risks.rows),
            likely=sum(row.risk > LIKELY for row in risks.rows),
            label=partial(_label, reader),
            state=partial(_state, desk().journal.sheet(), risks),
        )


@pages.get("/impact/mapping")
def one() -> str:
    with desk().impact() as (reader, risks):
        at, sheet = place_in(risks.rows, "at"), desk().journal.sheet()
        row = risks.rows[at] if risks.rows else abort(404, "no mapping is at risk")
        ends = {"subject": row.mapping.subject, "object": row.mapping.object}
        new = {iri for o in row.options for iri in (o.subject, o.object)} - set(ends.values())
        return render_template(
            "risk.html",
            risks=risks,
            row=row,
            at=at,
            options=[(n, o) for n, o in enumerate(row.options) if not _is_rejected(sheet, o)],
            advises_removal=row.suggestion.startswith(REMOVE),
            ends={
                role: [Surroundings.of(release, iri) for release in releases_of(reader, iri)]
                for role, iri in ends.items()
            },
            offered=[Surroundings.of(releases_of(reader, iri)[1], iri) for iri in sorted(new)[:3]],
            label=partial(_label, reader),
            state=_state(sheet, risks, row),
            seen=seal(sheet, _subjects(row)),
        )


@pages.post("/impact/mapping")
def judge() -> Response:
    form, at = request.form, request.form.get("at", -1, type=int)
    with desk().impact() as (reader, risks):
        require_current(risks.key)
        row = risks.rows[at] if 0 <= at < len(risks.rows) else abort(400)
        old, others = row.mapping, row.options
        labels = {iri: _label(reader, iri) for s, _, o in (old, *others) for iri in (s, o)}
    choices = {
        "keep": ("Kept", [(old, False)]),
        "remove": ("Removed", [(old, True)]),
        "refuse": ("Rejected the suggestion for", [(option, True) for option in others]),
    } | {str(n): ("Replaced", [(old, True), (option, False)]) for n, option in enumerate(others)}
    said, verdicts = choices.get(form["verdict"]) or abort(400)

    def written(mapping: Statement, negated: bool) -> Correspondence:
        names = labels[mapping.subject], labels[mapping.object]
        return Correspondence(*mapping, None, None, negated, *names, versions=risks.versions)

    def decide(sheet: VerdictSheet) -> tuple[str, Wanted]:
        require_unchanged(sheet, _subjects(row), form["seen"])
        wanted = merged(sheet, (written(*verdict) for verdict in verdicts))
        for option in set(others) - {mapping for mapping, _ in verdicts}:  # an earlier choice goes
            rows = wanted.get(option.subject) or sheet.on(option.subject)
            wanted[option.subject] = [v for v in rows if v.negated or v.statement != option]
        return f"{said} “{labels[old.subject]}” → “{labels[old.object]}”", wanted

    here, after = url_for(".one", at=at), url_for(".one", at=at + 1)
    if form["verdict"] == "refuse":  # the mapping itself is still to be kept or removed
        return save(decide, here)
    return save(decide, here, after if at + 1 < len(risks.rows) else url_for(".ranking"))


def _subjects(row: Risk) -> set[str]:
    return {mapping.subject for mapping in (row.mapping, *row.options)}


def _label(reader: Reader, iri: str) -> str:
    """As it is now, unless it is retired."""
    old, new = releases_of(reader, iri)
    return label_of(new if new.describes(iri) and not is_retired(new, iri) else old, iri)


def _verdict_on(sheet: VerdictSheet, mapping: Statement) -> Correspondence | None:
    return next((v for v in sheet.on(mapping.subject) if v.object == mapping.object), None)


def _is_rejected(sheet: VerdictSheet, mapping: Statement) -> bool:
    return bool((verdict := _verdict_on(sheet, mapping)) and verdict.negated)


def _state(sheet: VerdictSheet, risks: RiskList, row: Risk) -> str:
    if _is_rejected(sheet, row.mapping):
        has_heir = any(_verdict_on(sheet, o) and not _is_rejected(sheet, o) for o in row.options)
        return "replaced" if has_heir else "removed"
    if (verdict := _verdict_on(sheet, row.mapping)) and verdict.versions == risks.versions:
        return "kept"
    is_refused = row.options and all(_is_rejected(sheet, option) for option in row.options)
    return "suggestion rejected" if is_refused else ""
