"""Pairs of classes that may be equivalent, each with its evidence and a score."""

from collections.abc import Mapping
from dataclasses import dataclass

from slhcat_kg.match.members import MemberNames, alike_in_members
from slhcat_kg.match.names import Likeness, NameMatcher
from slhcat_kg.match.support import support
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.verdicts import Ruling

_SURE = 0.9
_MEMBERS = 0.85  # the most that members can show alone
_AGREEMENT = 0.35  # the share of the remaining doubt that the hierarchies can remove
_ELSEWHERE = 0.95


@dataclass(frozen=True, slots=True)
class Candidate:
    source: str
    target: str
    score: float
    evidence: Mapping[str, Likeness]  # by its kind: names, members or hierarchy

    @property
    def method(self) -> str:
        """The kind of evidence that counted for most."""
        kinds = [kind for kind in ("names", "members") if kind in self.evidence]
        return max(
            kinds, key=lambda kind: self.evidence[kind].score * (kind == "names" or _MEMBERS)
        )

    @property
    def reason(self) -> str:
        return "; ".join(likeness.reason for likeness in self.evidence.values())


def classes_in(ontology: Entities) -> Entities:
    return {iri: e for iri, e in ontology.items() if not (e.is_property or e.obsolete)}


def find_candidates(
    source: Entities,
    target: Entities,
    members: tuple[MemberNames, MemberNames] = ({}, {}),
    ruling: Ruling | None = None,
) -> list[Candidate]:
    """The best first. A class that both ontologies have is itself, and needs no partner."""
    matcher = NameMatcher(source, target)
    by_name = matcher.candidates()
    settled = {iri for pair, like in by_name.items() if like.score >= _SURE for iri in pair}
    by_members = alike_in_members(*members, settled)
    for pair in by_members.keys() - by_name.keys():
        if (likeness := matcher.between(*pair)).score:
            by_name[pair] = likeness
    scores = {
        (one, other): _either(by_name.get((one, other)), by_members.get((one, other)))
        for one, other in by_name.keys() | by_members.keys()
        if one not in target and other not in source
    }
    anchors = [pair for pair, score in scores.items() if score >= _SURE]
    if ruling:
        anchors = [pair for pair in anchors if not ruling.overrules(*pair)]
        anchors += [(v.subject, v.object) for v in ruling.mappings() if v.is_equivalence]
    anchors += [(iri, iri) for iri in source.keys() & target.keys()]
    by_place = support(source, target, scores, anchors)

    candidates = []
    for pair, score in scores.items():
        kinds = {"names": by_name, "members": by_members, "hierarchy": by_place}
        evidence = {kind: found[pair] for kind, found in kinds.items() if pair in found}
        if place := by_place.get(pair):
            score = (
                score + (1 - score) * _AGREEMENT * place.score
                if place.score
                else score * _ELSEWHERE
            )
        candidates.append(Candidate(*pair, round(score, 3), evidence))
    return sorted(candidates, key=_rank)


def _either(by_name: Likeness | None, by_members: Likeness | None) -> float:
    doubt = 1 - by_name.score if by_name else 1
    return 1 - doubt * (1 - _MEMBERS * by_members.score if by_members else 1)


def _rank(candidate: Candidate) -> tuple[float, float, str, str]:
    backing = sum(likeness.score for likeness in candidate.evidence.values())
    return -candidate.score, -backing, candidate.source, candidate.target
