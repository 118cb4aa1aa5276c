"""What accepting, rejecting and correcting mean for the rows of the decisions file."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.prediction import Prediction
from slhcat_kg.model.verdicts import NO_TERM, forbids
from slhcat_kg.review.edits import UnconfirmedError, Wanted, take_back
from slhcat_kg.review.run_index import RunIndex
from slhcat_kg.review.wording import sign

_RUNNERS_UP = 5


class Choice(NamedTuple):
    verdict: str  # accept, reject or correct
    typed: str = ""  # the right class, for a correction
    relation: Relation | None = None  # without one, the usual
    is_confirmed: bool = False  # the curator has been shown which other mappings it costs


class Sample(NamedTuple):
    """What a curator saw of the classes that one verdict is on."""

    group: str
    shown: Container[str]
    confidence: float  # that what holds of those holds of another

    def marks(self, entry: Prediction, own: float | None) -> dict[str, Any]:
        """The fields of a verdict on it. One that is accepted unseen keeps its `own` confidence."""
        if entry.iri in self.shown:
            return {"group": self.group}
        confidence = round(self.confidence if own is None else own, 3)
        return {"group": self.group, "is_unseen": True, "confidence": confidence}


def runners_up(predictions: Iterable[Prediction]) -> list[str]:
    """For classes with one result, the other candidates, the likeliest over all of them first."""
    summed: defaultdict[str, float] = defaultdict(float)
    for one in predictions:
        for iri, probability in one.runners_up:
            summed[iri] += probability
    return sorted(summed, key=lambda iri: -summed[iri])[:_RUNNERS_UP]


@dataclass(frozen=True)
class Judging:
    run_index: RunIndex
    sheet: VerdictSheet

    def relations(self, entries: Sequence[Prediction]) -> list[Relation]:
        """Those that the curator may choose. Several classes are never one class's equivalents."""
        if entries[1:]:
            return []
        close = [Relation.CLOSE] if self.run_index.is_matching else []
        return [Relation.SUBCLASS, Relation.EQUIVALENT, *close]

    def usual_relation(self, entry: Prediction, new: str) -> Relation:
        """After `match` it is an equivalence, unless that would cost another mapping."""
        own = {e.decision.target: e.decision.relation for e in self.run_index.by_iri[entry.iri]}
        if new in own:
            return own[new]
        if not self.run_index.is_matching or new == NO_TERM:
            return Relation.SUBCLASS
        if own.keys() - {entry.decision.target}:
            return Relation.CLOSE
        is_vaguer = self.run_index.targets.hierarchy.is_under(entry.decision.target or "", new)
        rivals = self._displaced(entry, new, Relation.EQUIVALENT) or self._equivalents(
            new, entry.iri
        )
        return Relation.SUBCLASS if is_vaguer or rivals else Relation.EQUIVALENT

    def judged(
        self, entries: Sequence[Prediction], choice: Choice, sample: Sample | None = None
    ) -> tuple[str, Wanted]:
        """`entries` have one result. Several need a `sample`."""
        old, name = entries[0].decision.target, self.run_index.targets.name
        if choice.verdict == "correct":
            new: str | None = self.run_index.targets.find(choice.typed)
        elif choice.verdict == "accept" or (choice.verdict == "reject" and old):
            new = (old or NO_TERM) if choice.verdict == "accept" else None
        else:
            raise InputError(f"{choice.verdict!r} is no verdict that can be given here")
        if choice.relation not in (None, Relation.SUBCLASS, *self.relations(entries)):
            raise InputError("that relation cannot be chosen here")

        is_accepted, shown_sign = new == (old or NO_TERM), ""
        wanted: dict[str, list[Mapping]] = {}
        for entry in entries:
            relation = Relation.SUBCLASS
            if new and new != NO_TERM:
                relation = choice.relation or self.usual_relation(entry, new)
                if sample and relation is Relation.EQUIVALENT and self._equivalents(new, entry.iri):
                    relation = Relation.SUBCLASS
                shown_sign = "" if sample else f"{sign(relation)} "
            own = entry.decision.confidence if is_accepted and old else None
            rows = self._rows(entry, new, relation, sample.marks(entry, own) if sample else {})
            gone = self._giving_way(entry, rows)
            if new and not sample:
                self._require_free(entry, new, relation, gone, choice.is_confirmed)
            take_back(self.sheet, wanted, entry.iri, gone)
            wanted[entry.iri] += rows
        if new is None:
            return f"Rejected {name(old)}", wanted
        return f"{'Accepted' if is_accepted else 'Corrected to'} {shown_sign}{name(new)}", wanted

    def _rows(
        self, entry: Prediction, new: str | None, relation: Relation, marks: dict[str, Any]
    ) -> list[Mapping]:
        run_index, (old, was) = self.run_index, (entry.decision.target, entry.decision.relation)

        def row(kind: Relation, value: str, negated: bool = False) -> Mapping:
            return Mapping(
                entry.iri,
                kind.value,
                value,
                negated=negated,
                subject_label=entry.label,
                object_label=run_index.targets.label(value),
                versions=run_index.versions,
                **marks,
            )

        # Whatever is under a subclass of the old class is still under that.
        is_refined = run_index.targets.hierarchy.is_under(new or "", old or "")
        rows = [row(relation, new)] if new else []
        if old and old != new and not (is_refined and was is Relation.SUBCLASS):
            rows.insert(0, row(was, old, negated=True))
        return rows

    def _giving_way(self, entry: Prediction, rows: Sequence[Mapping]) -> list[Mapping]:
        """The earlier verdicts that these rows are a change of mind about."""
        is_under, last = self.run_index.targets.hierarchy.is_under, rows[-1]
        gone = []
        for earlier in self.sheet.on_class(entry.iri):
            if any(row.object == earlier.object for row in rows):
                goes = True
            elif earlier.negated:
                goes = not last.negated and forbids(earlier, last.object, is_under)
            elif last.negated:
                goes = False
                if forbids(last, earlier.object, is_under):
                    raise self._contradiction(earlier)
            else:  # a correction gives way, but not another partner that `match` has found
                is_other = earlier.object != entry.decision.target and last.object != NO_TERM
                goes = not (is_other and self.run_index.has(entry.iri, earlier.object))
            gone += [earlier] * goes
        return gone

    def _require_free(
        self,
        entry: Prediction,
        new: str,
        relation: Relation,
        gone: Container[Mapping],
        is_confirmed: bool,
    ) -> None:
        if relation is Relation.EQUIVALENT:
            own = (v for v in self._equivalents(entry.iri, new) if v not in gone)
            for rival in (*own, *(v.turned_round() for v in self._equivalents(new, entry.iri))):
                raise self._contradiction(rival)
        if not is_confirmed and (lost := self._displaced(entry, new, relation)):
            named = ", ".join(self._named(one) for one in lost)
            raise UnconfirmedError(f"with that verdict, the next run drops {named}")

    def _equivalents(self, iri: str, other_than: str) -> list[Mapping]:
        verdicts = (v for v in self.sheet.on_class(iri) if v.is_equivalence and not v.negated)
        return [v for v in verdicts if v.object not in (other_than, NO_TERM)]

    def _displaced(self, entry: Prediction, new: str, relation: Relation) -> list[Mapping]:
        """The other mappings of `match` that a pair which it did not find leaves no room for."""
        run_index = self.run_index
        if not run_index.is_matching or relation is Relation.CLOSE or run_index.has(entry.iri, new):
            return []
        others = [e for e in run_index.by_iri[entry.iri] if e is not entry]
        others += run_index.by_target.get(new, ()) if relation is Relation.EQUIVALENT else ()
        return [
            Mapping(e.iri, e.decision.relation, e.decision.target)
            for e in others
            if e.decision.target
            if all(v.object != e.decision.target for v in self.sheet.on_class(e.iri))
        ]

    def _contradiction(self, verdict: Mapping) -> InputError:
        problem = f"that contradicts the verdict {self._named(verdict)}"
        return InputError(problem, hint="nothing was changed; withdraw that verdict first")

    def _named(self, mapping: Mapping) -> str:
        label = self.run_index.label
        return f"“{label(mapping.subject)}” {sign(mapping.predicate)} {label(mapping.object)}"
