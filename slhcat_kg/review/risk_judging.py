"""What a verdict on a mapping at risk means for the rows of the decisions file."""

from collections.abc import Mapping as Map
from collections.abc import Set

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import is_literal
from slhcat_kg.model.lookups import ancestors_of, is_retired
from slhcat_kg.model.mapping import Mapping, Statement
from slhcat_kg.model.row_ruling import RowRuling, is_refusal, pair_of
from slhcat_kg.review.edits import Wanted
from slhcat_kg.review.risk_list import Risk, RiskList, releases_of
from slhcat_kg.store.reader import Reader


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
    earlier = [v for v in sheet.on(old.key) if choice == "refuse" or is_refusal(v)]
    standing = [verdict for verdict in earlier if verdict.statement not in verdicts]
    return said, {old.key: [*standing, *(written(*verdict) for verdict in verdicts.items())]}


class PageRuling(RowRuling):
    """It asks the store about single classes, where `impact` has read whole releases."""

    def __init__(self, sheet: VerdictSheet, risks: RiskList, reader: Reader) -> None:
        self._reader, self._assessed = reader, risks.assessed
        self._at_risk = {row.mapping for row in risks.rows}
        self._live = {iri for row in risks.rows for new in row.options for iri in pair_of(new)}
        ends = {iri for row in risks.assessed for iri in (row.subject, row.object)} | self._live
        near = [v for v in sheet.verdicts if v.about or v.subject in ends or v.object in ends]
        super().__init__(near, list(risks.assessed), risks.negated, set(risks.versions))

    def state(self, row: Risk) -> str:
        if new := self.overruled.get(row.mapping):
            label = new.object_label if new.subject == row.mapping.subject else new.subject_label
            return "removed" if new.negated else f"replaced by {label}"
        if self.keeps(row.mapping):
            return "kept"
        return "suggestion rejected" if row.options and not self.open_options(row) else ""

    def open_options(self, row: Risk) -> list[tuple[int, Statement]]:
        options = enumerate(row.options)
        return [(n, new) for n, new in options if not self.refuses(row.mapping, Mapping(*new))]

    def has_live_ends(self, verdict: Mapping) -> bool:
        return all(map(self._is_live, pair_of(verdict).difference(verdict.about or ())))

    def is_under(self, specific: str, general: str) -> bool:
        _, new = releases_of(self._reader, general)
        return general in ancestors_of(new, specific) and all(
            map(self._is_live, (specific, general))
        )

    def is_dead(self, row: Mapping) -> bool:
        return row.statement in self._at_risk and not all(map(self._is_live, pair_of(row)))

    def successors(self, row: Mapping) -> Set[str]:
        return set(self._assessed[row.statement])

    def _is_live(self, iri: str) -> bool:
        if iri in self._live or is_literal(iri):
            return True
        _, new = releases_of(self._reader, iri)
        return new.facts.describes(iri) and not is_retired(new, iri)
