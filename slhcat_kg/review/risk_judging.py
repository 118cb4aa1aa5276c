"""What a verdict on a mapping at risk means for the rows of the decisions file."""

from collections.abc import Mapping

from slhcat_kg.formats.verdict_sheet import VerdictSheet
from slhcat_kg.model.correspondence import Correspondence, Statement
from slhcat_kg.model.errors import InputError
from slhcat_kg.review.edits import Wanted, merged
from slhcat_kg.review.risk_list import Risk, RiskList


def judged(
    sheet: VerdictSheet,
    row: Risk,
    choice: str,
    labels: Mapping[str, str],
    versions: tuple[str, ...],
) -> tuple[str, Wanted]:
    """`choice` is keep, remove, refuse, or the number of an option."""
    old, options = row.mapping, row.options

    def named(mapping: Statement) -> str:
        return f"“{labels[mapping.subject]}” → “{labels[mapping.object]}”"

    def written(mapping: Statement, negated: bool) -> Correspondence:
        names = labels[mapping.subject], labels[mapping.object]
        return Correspondence(*mapping, None, None, negated, *names, versions=versions)

    choices = {
        "keep": (f"Kept {named(old)}", {old: False}),
        "remove": (f"Removed {named(old)}", {old: True}),
        "refuse": (f"Rejected the suggestion for {named(old)}", dict.fromkeys(options, True)),
    } | {
        str(number): (f"Accepted {named(new)} in place of {named(old)}", {old: True, new: False})
        for number, new in enumerate(options)
    }
    if choice not in choices:
        raise InputError(f"{choice!r} is no verdict that can be given here")
    said, verdicts = choices[choice]
    wanted = merged(sheet, (written(*verdict) for verdict in verdicts.items()))
    for option in set(options) - verdicts.keys():  # an earlier choice goes
        rows = wanted.get(option.subject) or sheet.on(option.subject)
        wanted[option.subject] = [v for v in rows if v.negated or v.statement != option]
    return said, wanted


def subjects_of(row: Risk) -> set[str]:
    return {mapping.subject for mapping in (row.mapping, *row.options)}


def state_of(sheet: VerdictSheet, risks: RiskList, row: Risk) -> str:
    if is_rejected(sheet, row.mapping):
        heirs = [
            verdict.object_label
            if verdict.subject == row.mapping.subject
            else verdict.subject_label
            for option in row.options
            if (verdict := _verdict_on(sheet, option)) and not verdict.negated
        ]
        return f"replaced by {', '.join(heirs)}" if heirs else "removed"
    if (own := _verdict_on(sheet, row.mapping)) and own.versions == risks.versions:
        return "kept"
    is_refused = row.options and all(is_rejected(sheet, option) for option in row.options)
    return "suggestion rejected" if is_refused else ""


def is_rejected(sheet: VerdictSheet, mapping: Statement) -> bool:
    return bool((verdict := _verdict_on(sheet, mapping)) and verdict.negated)


def _verdict_on(sheet: VerdictSheet, mapping: Statement) -> Correspondence | None:
    return next((v for v in sheet.on(mapping.subject) if v.object == mapping.object), None)
