"""Passing verdicts on to the descendants and siblings that share the mistake.

Only the edges around the judged classes are asked of the store, one step at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from slhcat_kg.align.evidence.inheritance import passes_down
from slhcat_kg.align.verdicts.revision import Revision
from slhcat_kg.model.lookups import neighbours_of
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import RANKER, Decision, Evidence, Status
from slhcat_kg.model.structure import reached

_LOSS_PER_STEP, _LEAST = 0.1, 0.5
# A sibling no surer than this gives way to one verdict; any other takes two.
_DOUBTFUL, _DOUBTFUL_IF_RANKED = 0.6, 0.8  # the ranker writes nothing as low as the first
_SPOKEN_FOR = 3  # mapped siblings, by each verdict: a few odd children of a hub move no others
_OPEN = Status.NO_EVIDENCE, Status.REJECTED
_CLOSED = Status.LABELLED, Status.OBSOLETE, Status.HOUSEKEEPING


def propagate(revision: Revision, source: Ontology) -> None:
    moved, accepted = sorted(revision.moved()), revision.ruling.accepted
    corrected = [iri for iri in moved if iri in accepted and revision.class_of(iri)]
    propagation = _Propagation(revision, source)
    propagation.to_descendants(corrected)
    propagation.to_descendants(propagation.to_siblings(filter(propagation.was_seen, corrected)))
    propagation.disinherit(moved)


def _is_doubtful(decision: Decision) -> bool:
    return decision.confidence <= (_DOUBTFUL_IF_RANKED if decision.method == RANKER else _DOUBTFUL)


class _Propagation:
    def __init__(self, revision: Revision, source: Ontology) -> None:
        self._revision, self._source = revision, source
        self._children = cache(lambda iri: dict(sorted(neighbours_of(source, iri, below=True))))
        self._settled = set(revision.ruling.accepted)

    def was_seen(self, iri: str) -> bool:
        """Whether a curator gave it its class while looking at it. Only such classes vote."""
        return any(not v.is_unseen for v in self._revision.ruling.accepted.get(iri, ()))

    def to_descendants(self, starts: Iterable[str]) -> None:
        """Breadth first, so that the nearest verdict wins."""
        revision = self._revision
        frontier = [(iri, iri) for iri in starts]
        for parent, start in frontier:  # it grows
            above = revision.now(parent).decision
            score = round(max(min(_LEAST, above.confidence), above.confidence - _LOSS_PER_STEP), 2)
            reason = f'passed down from "{revision.found[start].label}", after a correction'
            for child in self._open_children(parent):
                if self._shares_mistake(child, start, above.target):
                    self._follow(
                        child, Evidence(Status.CORRECTED.value, above.target, score, reason)
                    )
                    frontier.append((child, start))

    def to_siblings(self, corrected: Iterable[str]) -> list[str]:
        """Returns the followers that were in doubt. Only those pass the class on downwards."""
        revision = self._revision
        families = defaultdict(set)
        for iri in corrected:
            for parent in filter(revision.found.__contains__, self._parents(iri)):
                families[parent].add(revision.title(iri).head)
        followers = []
        for parent, heads in sorted(families.items()):
            by_head = defaultdict(list)
            for child in filter(revision.found.__contains__, self._children(parent)):
                by_head[revision.title(child).head].append(child)
            for head in sorted(heads):
                followers += self._within_family(parent, head, by_head[head])
        return followers

    def disinherit(self, starts: Iterable[str]) -> None:
        """What was inherited from a mapping that is gone is weighed again without that."""
        revision, losers = self._revision, defaultdict(list)
        for iri in starts:
            if (lost := revision.former_class_of(iri)) and not self._agrees(iri, lost):
                losers[lost].append(iri)
        for lost, parents in sorted(losers.items()):
            for iri in sorted(self._left_without(lost, parents)):
                said = {one[:2] for one in revision.found[iri].evidence}
                is_named = ("lexicon", lost) in said or ("exact", lost) in said
                if not is_named and revision.target.is_under(lost, revision.class_of(iri) or ""):
                    revision.reconsider(iri, disinherited=lost)

    def _left_without(self, lost: str, losers: list[str]) -> set[str]:
        """Those that inherited the class, also by way of unmapped ones, and now have it from none.

        They are found all at once, since the classes of a cycle would vouch for each other.
        """

        @cache
        def inheriting(parent: str) -> list[str]:
            return [
                child for child in self._open_children(parent) if self._was_inherited(child, lost)
            ]

        below = reached(losers, inheriting).difference(losers)
        others = {parent for iri in below for parent in self._parents(iri)} - below
        return below - reached([iri for iri in others if self._agrees(iri, lost)], inheriting)

    def _within_family(self, parent: str, head: str, family: list[str]) -> list[str]:
        """Accepted siblings vote too, and two thirds must agree."""
        revision = self._revision
        judged = list(filter(self.was_seen, family))
        [(wanted, votes)] = Counter(map(revision.class_of, judged)).most_common(1)
        mistakes = {revision.former_class_of(i) for i in judged if revision.class_of(i) == wanted}
        if wanted is None or votes * 3 < len(judged) * 2 or mistakes == {wanted}:
            return []
        under = revision.found[parent].label
        reason = f'a curator put {votes} of the siblings there that share "{head}", under "{under}"'
        evidence = Evidence(
            Status.CORRECTED.value, wanted, round(votes / (len(judged) + 1), 2), reason
        )
        others = [i for i in family if self._may_move(i, wanted) and not self._agrees(i, wanted)]
        followers = [iri for iri in others if self._leaves_room(iri, wanted)]
        alike = [i for i in others if revision.class_of(i) in mistakes - {None}]
        alike = [i for i in alike if not self._leaves_room(i, wanted)]
        for iri in alike if len(alike) <= votes * _SPOKEN_FOR else ():
            if votes > 1 or _is_doubtful(revision.now(iri).decision):
                followers.append(iri)
            else:
                revision.revise(iri, None, evidence)
        for iri in followers:
            self._follow(iri, evidence)
        return [iri for iri in followers if _is_doubtful(revision.found[iri].decision)]

    def _parents(self, iri: str) -> list[str]:
        return sorted(dict(neighbours_of(self._source, iri)))

    def _open_children(self, parent: str) -> list[str]:
        revision, title = self._revision, self._revision.title
        return [
            child
            for child, is_axiom in self._children(parent).items()
            if child in revision.found and child not in self._settled
            if passes_down(title(parent), title(child), is_axiom)
        ]

    def _may_move(self, iri: str, wanted: str | None) -> bool:
        is_final = iri in self._settled or self._revision.now(iri).decision.status in _CLOSED
        return not (is_final or self._revision.ruling.forbids(iri, wanted))

    def _leaves_room(self, iri: str, wanted: str) -> bool:
        """It has no class, or the ranker was in doubt and chose one above `wanted`."""
        own = self._revision.now(iri).decision
        is_vague = own.method == RANKER and self._revision.target.is_under(wanted, own.target or "")
        return own.status in _OPEN or (is_vague and _is_doubtful(own))

    def _agrees(self, iri: str, wanted: str | None) -> bool:
        return self._revision.target.is_under(self._revision.class_of(iri) or "", wanted or "")

    def _shares_mistake(self, iri: str, start: str, wanted: str | None) -> bool:
        """It has no class, or for like reasons the same as `start` had, or a vaguer one."""
        revision = self._revision
        own, mistake = revision.now(iri).decision, revision.found[start].decision
        if not self._may_move(iri, wanted):
            return False
        if own.status in _OPEN:
            return True
        is_alike = revision.title(iri).head == revision.title(start).head
        if self._agrees(iri, wanted):  # it may be rightly more specific, if it has its own reason
            reasons = [own.reason, *(one.reason for one in revision.found[iri].evidence)]
            return is_alike and own.target == mistake.target and mistake.reason in reasons
        return (is_alike or self._was_inherited(iri, own.target)) and (
            own.target == mistake.target or revision.target.is_under(wanted or "", own.target or "")
        )

    def _was_inherited(self, iri: str, value: str | None) -> bool:
        evidence = self._revision.found[iri].evidence
        return any((one.source, one.target) == ("inheritance", value) for one in evidence)

    def _follow(self, iri: str, evidence: Evidence) -> None:
        self._settled.add(iri)
        decision = Decision.of(Status.CORRECTED, evidence.target, evidence.score, evidence.reason)
        self._revision.revise(iri, decision, evidence)
