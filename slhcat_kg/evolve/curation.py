"""What a curator's verdicts say about the mappings of an alignment."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from slhcat_kg.evolve.step import Step
from slhcat_kg.model.correspondence import Correspondence, Edit, Scope
from slhcat_kg.model.verdicts import NO_TERM, VERSION_PREFIX, Unused, turned_round

Pair = frozenset[str]


def pair_of(mapping: Correspondence) -> Pair:
    return frozenset((mapping.subject, mapping.object))


class Curation:
    """`versions` name the new releases."""

    def __init__(
        self, step: Step, verdicts: Sequence[Correspondence] = (), versions: Set[str] = frozenset()
    ) -> None:
        self._step, self._versions = step, versions
        verdicts = [step.located(verdict) for verdict in verdicts]
        self._accepted = {pair_of(v): v for v in verdicts if not v.negated}
        self.rejected = {pair_of(v) for v in verdicts if v.negated} - self._accepted.keys()
        present = set(map(pair_of, step.mappings))
        self._mapped = Counter(iri for m in step.mappings for iri in (m.subject, m.object))
        self._new = {
            p: v for p, v in self._accepted.items() if p not in present and self._is_live(v)
        }
        self._new_at: dict[str, list[Correspondence]] = defaultdict(list)  # with it as the subject
        for verdict in self._new.values():
            self._new_at[verdict.subject].append(verdict)
            self._new_at[verdict.object].append(turned_round(verdict))
        # A rejected mapping has the first claim on what was accepted in its place.
        ranked = sorted(enumerate(step.mappings), key=lambda m: pair_of(m[1]) not in self.rejected)
        self.edits = {number: edit for number, old in ranked if (edit := self._edit(old))}
        self.unused = [
            Unused(verdict, "the new releases have no such class in use")
            for verdict in verdicts
            if not self._is_live(verdict)
            and not (pair_of(verdict) in present and (verdict.negated or self.keeps(verdict)))
        ] + [
            Unused(verdict, "it takes the place of no mapping, and none is added")
            for verdict in self._new.values()
            if verdict.object != NO_TERM
        ]

    def keeps(self, mapping: Correspondence) -> bool:
        """A verdict that names other releases cannot vouch for these, nor one for a retired end."""
        if (verdict := self._accepted.get(pair_of(mapping))) is None:
            return False
        named = {version for version in verdict.versions if version.startswith(VERSION_PREFIX)}
        return named == self._versions if named else self._is_live(verdict)

    def _edit(self, old: Correspondence) -> Edit | None:
        if same := self._accepted.get(pair_of(old)):
            same = same if same.subject == old.subject else turned_round(same)
            is_other = same.scope is not old.scope and self._is_live(same)
            return Edit(old, _as_in(old, same)) if is_other else None
        if heirs := [new for new in self._heirs(old) if pair_of(new) in self._new]:
            successors = {i for end in self._step.ends(old) for i in end.side.successors(end.iri)}
            new = max(heirs, key=lambda v: (bool(successors & pair_of(v)), v.scope is old.scope))
            del self._new[pair_of(new)]
            return Edit(old, _as_in(old, new))
        fits_nothing = frozenset((old.subject, NO_TERM)) in self._accepted
        return Edit(old, None) if fits_nothing or pair_of(old) in self.rejected else None

    def _heirs(self, old: Correspondence) -> Iterator[Correspondence]:
        """The accepted pairs that could stand in its place."""
        is_rejected = pair_of(old) in self.rejected
        is_open = self._mapped[old.subject] == 1 or not self._is_live(old)
        for new in self._new_at.get(old.subject, ()):
            if new.object != NO_TERM and (
                is_rejected or (is_open and new.scope is not Scope.RELATED)
            ):
                yield new
        for new in self._new_at.get(old.object, ()) if is_rejected else ():
            if new.object != NO_TERM and not self._mapped[new.object]:
                yield turned_round(new)

    def _is_live(self, verdict: Correspondence) -> bool:
        return all(
            end.iri in end.side.live or end.iri == NO_TERM for end in self._step.ends(verdict)
        )


def _as_in(old: Correspondence, verdict: Correspondence) -> Correspondence:
    """The alignment's own word for the relation stays, where it means the same."""
    predicate = old.predicate if old.scope is verdict.scope else verdict.predicate
    return replace(old, subject=verdict.subject, predicate=predicate, object=verdict.object)
