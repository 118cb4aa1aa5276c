"""What a verdict on a mapping at risk means for the rows of the decisions file."""

from collections.abc import Mapping as Map
from dataclasses import replace

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Mapping, Statement
from slhcat_kg.model.verdicts import RowVerdicts
from slhcat_kg.review.edits import Wanted
from slhcat_kg.review.risk_list import Risk, RiskList


def judged(
    sheet: VerdictSheet,
    row: Risk,
    choice: str,
    labels: Map[str, str],
    versions: tuple[str, ...],
) -> tuple[str, Wanted]:
    """`choice` is keep, remove, refuse, withdraw, or the number of an option."""
    old, options = row.mapping, row.options

    def named(mapping: Statement) -> str:
        return f"“{labels[mapping.subject]}” → “{labels[mapping.object]}”"

    def written(mapping: Statement, negated: bool) -> Mapping:
        names = labels[mapping.subject], labels[mapping.object]
        return Mapping(*mapping, None, None, negated, *names, versions=versions, about=old)

    if choice == "withdraw":
        return f"Withdrew the verdict on {named(old)}", {old.key: []}
    choices = {
        "keep": (f"Kept {named(old)}", {old: False}),
        "remove": (f"Removed {named(old)}", {old: True}),
        "refuse": (f"Rejected the suggestion for {named(old)}", dict.fromkeys(options, True)),
    } | {
        str(number): (f"Accepted {named(new)} in place of {named(old)}", {new: False})
        for number, new in enumerate(options)
    }
    if choice not in choices:
        raise InputError(f"{choice!r} is no verdict that can be given here")
    said, verdicts = choices[choice]
    # A refusal takes back only an acceptance of what it refuses. Any other choice is the new one.
    earlier = (
        sheet.on(old.key) if choice == "refuse" else RowVerdicts.of(sheet.on(old.key)).refusals
    )
    standing = [verdict for verdict in earlier if verdict.statement not in verdicts]
    return said, {old.key: [*standing, *(written(*verdict) for verdict in verdicts.items())]}


def state_of(sheet: VerdictSheet, risks: RiskList, row: Risk) -> str:
    own = _verdicts_on(sheet, row)
    if new := own.replaces:
        is_same_subject = new.subject == row.mapping.subject
        return f"replaced by {new.object_label if is_same_subject else new.subject_label}"
    if own.removes:
        return "removed"
    if own.keeps and own.keeps.versions == risks.versions:
        return "kept"
    return "suggestion rejected" if row.options and not open_options(sheet, row) else ""


def open_options(sheet: VerdictSheet, row: Risk) -> list[tuple[int, Statement]]:
    refused = {verdict.statement for verdict in _verdicts_on(sheet, row).refusals}
    return [(number, option) for number, option in enumerate(row.options) if option not in refused]


def _verdicts_on(sheet: VerdictSheet, row: Risk) -> RowVerdicts:
    """Those that name the row or, without any, those on its pair and on its options' pairs."""
    return RowVerdicts.of(
        sheet.on(row.mapping.key)
        or [
            replace(verdict, predicate=mapping.predicate, about=row.mapping)
            for mapping in (row.mapping, *row.options)
            for verdict in sheet.on(mapping.subject)
            if verdict.object == mapping.object
        ]
    )
