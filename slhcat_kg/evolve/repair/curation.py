"""What a curator's verdicts say about the rows of an alignment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from slhcat_kg.evolve.step import Step
from slhcat_kg.model.mapping import Mapping, Scope, Statement
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.verdicts import NO_TERM, VERSION_PREFIX, RowVerdicts, Unused, forbids

Pair = frozenset[str]

_NOT_IN_USE = "the new releases have no such class in use"


def pair_of(mapping: Mapping | Statement) -> Pair:
    return frozenset((mapping.subject, mapping.object))


class Overruling(NamedTuple):
    verdict: Mapping
    replacement: Statement | None  # None removes the row


class Curation:
    """`versions` name the new `releases`. A verdict that names its row bears on no other."""

    def __init__(
        self,
        step: Step,
        verdicts: Sequence[Mapping],
        versions: Set[str],
        releases: Sequence[Ontology],
    ) -> None:
        self._step, self._versions, self._releases = step, versions, releases
        on_pairs = [step.located(verdict) for verdict in verdicts if not verdict.about]
        self._accepted = {pair_of(v): v for v in on_pairs if not v.negated}
        self._rejected = {
            pair_of(v): v for v in on_pairs if v.negated and pair_of(v) not in self._accepted
        }
        self._rejections = defaultdict(list)  # by each end, as seen from it
        for verdict in self._rejected.values():
            self._rejections[verdict.subject].append(verdict)
            self._rejections[verdict.object].append(verdict.turned_round())
        alike = defaultdict(list)
        for verdict in verdicts:
            if verdict.about:
                alike[verdict.about].append(verdict)
        self._on_rows = {row: RowVerdicts.of(some) for row, some in alike.items()}
        self.unused: list[Unused] = []
        self.overruled: dict[Statement, Overruling] = {}
        self._apply_to_pairs(on_pairs)
        self._apply_to_rows()
        self._given_up = {pair_of(row) for row in self.overruled}

    def keeps(self, mapping: Mapping) -> bool:
        """A verdict that names other releases cannot vouch for these, nor one for a retired end."""
        own = self._on_rows.get(mapping.statement)
        if (verdict := own.keeps if own else self._accepted.get(pair_of(mapping))) is None:
            return False
        named = {version for version in verdict.versions if version.startswith(VERSION_PREFIX)}
        return named == self._versions if named else self._is_live(verdict)

    def refuses(self, old: Mapping, new: Mapping) -> bool:
        """Whether `new` may not be proposed in the place of `old`."""
        own, pair = self._on_rows.get(old.statement), pair_of(new)
        is_refused_here = own is not None and pair in map(pair_of, own.refusals)
        rejections = self._rejections.get(new.subject, ())
        is_forbidden = any(forbids(verdict, new.object, self._is_under) for verdict in rejections)
        return is_refused_here or is_forbidden or pair in self._given_up

    def _is_under(self, specific: str, general: str) -> bool:
        return any(o.in_use.is_under(specific, general) for o in self._releases if general in o)

    def _apply_to_rows(self) -> None:
        rows = {mapping.statement for mapping in self._step.mappings}
        for row, own in self._on_rows.items():
            self.overruled.pop(row, None)
            if new := own.replaces:
                if row in rows and self._is_live(new):
                    self.overruled[row] = Overruling(new, new.statement)
                elif row in rows:
                    self.unused.append(Unused(new, _NOT_IN_USE))
                elif new.statement not in rows:  # or else an earlier patch has obeyed it
                    self.unused.append(Unused(new, "the alignment has no such row"))
            elif own.removes:
                self.overruled[row] = Overruling(own.removes, None)

    def _apply_to_pairs(self, verdicts: Sequence[Mapping]) -> None:
        """These were typed, or given on a class's page, so the rows that they mean are inferred."""
        rows = {mapping.statement: mapping for mapping in self._step.mappings}
        present = set(map(pair_of, rows))
        new = {p: v for p, v in self._accepted.items() if p not in present and self._is_live(v)}
        new_at = defaultdict(list)  # each as seen from that end
        for verdict in new.values():
            if verdict.object != NO_TERM:
                new_at[verdict.subject].append(verdict)
                new_at[verdict.object].append(verdict.turned_round())

        for old, role in self._open_ends(rows.values()):
            heirs = [
                heir if role == "subject" else heir.turned_round()
                for heir in new_at.get(getattr(old, role), ())
                if pair_of(heir) in new
                and (heir.scope is not Scope.RELATED or pair_of(old) in self._rejected)
            ]
            if heirs and old.statement not in self.overruled:
                heir = max(heirs, key=lambda heir: self._fit(old, heir))
                self.overruled[old.statement] = Overruling(
                    new.pop(pair_of(heir)), _as_in(old, heir)
                )
        for old in rows.values():
            if old.statement not in self.overruled and (overruling := self._in_place(old)):
                self.overruled[old.statement] = overruling

        kept = {pair_of(old) for old in rows.values() if self.keeps(old)}
        self.unused += [
            Unused(verdict, _NOT_IN_USE)
            for verdict in verdicts
            if not self._is_live(verdict)
            and pair_of(verdict) not in (present if verdict.negated else kept)
        ] + [
            Unused(verdict, "it takes the place of no mapping, and none is added")
            for verdict in new.values()
            if verdict.object != NO_TERM
        ]

    def _open_ends(self, rows: Iterable[Mapping]) -> Iterator[tuple[Mapping, str]]:
        """Rows that an accepted pair may replace, each with the end that the pair must share.

        Rejected rows have the first claim, so that an unjudged one is not overwritten for them.
        """
        at_end = defaultdict(list)
        for old in (rows := list(rows)):
            for iri in old.subject, old.object:
                at_end[iri].append(old)
        for role in "subject", "object":
            yield from ((old, role) for old in rows if pair_of(old) in self._rejected)
        for old in rows:
            is_open = len(at_end[old.subject]) == 1 or not self._is_live(old)
            if is_open and pair_of(old) not in self._accepted:
                yield old, "subject"

    def _fit(self, old: Mapping, heir: Mapping) -> tuple[bool, bool]:
        successors = {iri for end in self._step.ends(old) for iri in end.side.successors(end.iri)}
        return not successors.isdisjoint(pair_of(heir)), heir.scope is old.scope

    def _in_place(self, old: Mapping) -> Overruling | None:
        """A verdict that changes only the row's predicate, or removes the row."""
        if same := self._accepted.get(pair_of(old)):
            new = _as_in(old, same if same.subject == old.subject else same.turned_round())
            return Overruling(same, new) if new != old.statement and self._is_live(same) else None
        fits_nothing = self._accepted.get(frozenset((old.subject, NO_TERM)))
        verdict = self._rejected.get(pair_of(old), fits_nothing)
        return Overruling(verdict, None) if verdict else None

    def _is_live(self, verdict: Mapping) -> bool:
        if verdict.about:  # it may keep an end of its row, whatever that is
            ends = [end for end in self._step.ends(verdict) if not end.is_outside]
            is_kept = verdict.statement == verdict.about
            return all(
                end.iri in end.side.live or (end.iri in verdict.about and not is_kept)
                for end in ends
            )
        return all(
            end.iri in end.side.live or end.iri == NO_TERM or end.is_literal
            for end in self._step.ends(verdict)
        )


def _as_in(old: Mapping, verdict: Mapping) -> Statement:
    """The alignment's own word for the relation stays, where it means the same."""
    is_alike = old.scope is verdict.scope and old.is_equivalence == verdict.is_equivalence
    return replace(verdict, predicate=old.predicate).statement if is_alike else verdict.statement
