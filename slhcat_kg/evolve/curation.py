"""What a curator's verdicts say about the mappings of an alignment."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace

from slhcat_kg.evolve.step import Step
from slhcat_kg.model.correspondence import Correspondence, Edit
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
        self._mapped = Counter(iri for m in step.mappings for iri in (m.subject, m.object))
        present = set(map(pair_of, step.mappings))
        self._new: dict[str, list[Correspondence]] = defaultdict(list)  # by their subject
        for pair, verdict in self._accepted.items():
            if pair not in present and self._is_live(verdict):
                self._new[verdict.subject].append(verdict)
                self._new[verdict.object].append(turned_round(verdict))
        self.unused = [
            Unused(verdict, "the new releases have no such class in use")
            for verdict in verdicts
            if not self._is_live(verdict)
            and not (pair_of(verdict) in present and (verdict.negated or self.keeps(verdict)))
        ]

    def keeps(self, mapping: Correspondence) -> bool:
        """A verdict that names other releases cannot vouch for these, nor one for a retired end."""
        if (verdict := self._accepted.get(pair_of(mapping))) is None:
            return False
        named = {version for version in verdict.versions if version.startswith(VERSION_PREFIX)}
        return named == self._versions if named else self._is_live(verdict)

    def edit(self, old: Correspondence) -> Edit | None:
        if same := self._accepted.get(pair_of(old)):
            same = same if same.subject == old.subject else turned_round(same)
            is_other = same.scope is not old.scope and self._is_live(same)
            return Edit(old, _as_in(old, same)) if is_other else None
        is_rejected = pair_of(old) in self.rejected
        for new in self._new.get(old.subject, ()):
            if new.object == NO_TERM:
                return Edit(old, None)
            if is_rejected or self._mapped[old.subject] == 1:
                return Edit(old, _as_in(old, new))
        for new in self._new.get(old.object, ()) if is_rejected else ():
            if new.object != NO_TERM and not self._mapped[new.object]:
                return Edit(old, _as_in(old, turned_round(new)))
        return Edit(old, None) if is_rejected else None

    def _is_live(self, verdict: Correspondence) -> bool:
        return all(
            end.iri in end.side.live or end.iri == NO_TERM for end in self._step.ends(verdict)
        )


def _as_in(old: Correspondence, verdict: Correspondence) -> Correspondence:
    """The alignment's own word for the relation stays, where it means the same."""
    predicate = old.predicate if old.scope is verdict.scope else verdict.predicate
    return replace(old, subject=verdict.subject, predicate=predicate, object=verdict.object)
