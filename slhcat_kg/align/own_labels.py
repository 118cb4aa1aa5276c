"""A user's own labels: final for their classes, and training data for the rest."""

from collections import defaultdict
from pathlib import Path

from slhcat_kg.align.case import Context
from slhcat_kg.formats.tables.gold import NO_CLASS
from slhcat_kg.formats.tables.labels import LabelRow, read_own_labels
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import search_key
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import Decision, Example, Status

_REASON = "given in the user's labels"
_NONE = "none", "no class"
_NO_REJECTION = "give the right class, or none if no class fits, or leave the cell empty"


class OwnLabels:
    def __init__(self, path: Path, target: Ontology) -> None:
        self._path = path
        self._rows = [(row, self._class_of(row, target)) for row in read_own_labels(path)]

    def apply(self, context: Context) -> None:
        by_name = defaultdict(list)
        for case in context.cases.values():
            by_name[search_key(case.name)].append(case)
        for row, target in self._rows:
            if row.iri and row.iri not in context.cases and not row.name:
                raise self._fault(row, f"the source has no class {row.iri}")
            known = context.cases.get(row.iri)
            context.own_examples.append(Example(known.name if known else row.name, target))
            for case in [known] if known else by_name[search_key(row.name)]:
                if case.decision and case.target != target:
                    raise self._fault(row, f"an earlier row gives {case.name!r} another class")
                case.decision = (
                    Decision.of(Status.LABELLED, target, 1.0, _REASON)
                    if target
                    else Decision.unmapped(Status.NO_CLASS, _REASON)
                )

    def _class_of(self, row: LabelRow, target: Ontology) -> str | None:
        """Of the words that stand for no class, "Topic" or "Admin" may well be a class's label."""
        word = row.answer.lower()
        if word in _NONE or (word in NO_CLASS and not target.with_label(word)):
            return target.find(row.answer)
        try:
            return target.named(row.answer)
        except InputError as error:
            hint = _NO_REJECTION if word == "no" else error.hint
            raise self._fault(row, error.problem, hint) from None

    def _fault(self, row: LabelRow, problem: str, hint: str = "") -> InputError:
        return InputError(problem, hint=hint, path=self._path, line=row.line)
