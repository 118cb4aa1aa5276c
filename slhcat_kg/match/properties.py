"""Equivalent properties: by their names, and by the classes that they lead from and to."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from slhcat_kg.language import wordnet
from slhcat_kg.language.normal_form import words_of
from slhcat_kg.match.candidates import Candidate, find_candidates
from slhcat_kg.match.members import Likeness
from slhcat_kg.match.retrieval import Pair
from slhcat_kg.model.entity import Entities, Entity
from slhcat_kg.model.logistic import LogisticModel
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.structure import reached
from slhcat_kg.model.vocabulary import BUILT_IN, PREFIXES
from slhcat_kg.ranking.weights import logit

OBJECT, DATA, UNTYPED = "owl object property", "owl data property", "rdf property"  # as in SSSOM

_AUXILIARIES = frozenset({"has", "have", "is", "are", "was", "been", "a", "an"})
_ENDS = "domain", "range"
_FAMILIES = {
    "number": "int|decimal|float|double|long|short",
    "time": "date|time|^g",
    "truth": "bool",
}


class Property(NamedTuple):
    entity: Entity
    kind: str
    ends: tuple[frozenset[str], ...]  # the classes or datatypes of its domain, then of its range
    inverses: frozenset[str]


def properties_in(ontology: Ontology, iris: Iterable[str]) -> dict[str, Property]:
    """Annotation properties say nothing of the things themselves, and are left out."""
    kinds = dict.fromkeys(ontology.facts.typed("annotation_property"), "")
    kinds |= dict.fromkeys(ontology.facts.typed("data_property"), DATA)
    kinds |= dict.fromkeys(ontology.facts.typed("object_property"), OBJECT)
    inverses, found = ontology.related("inverseOf"), {}
    for iri in iris:
        if kind := kinds.get(iri, UNTYPED):
            entity = ontology.entities[iri]
            ends = tuple(_named_in(entity, end) for end in _ENDS)
            found[iri] = Property(entity, kind, ends, frozenset(inverses.get(iri, ())))
    return found


def common_kind(one: Property, other: Property) -> str:
    """RDF's properties are of neither of OWL's kinds, and take their partner's."""
    ranges = one.ends[1] | other.ends[1]
    has_data = DATA in (one.kind, other.kind) or (ranges and all(map(_is_datatype, ranges)))
    return DATA if has_data and OBJECT not in (one.kind, other.kind) else OBJECT


def _named_in(entity: Entity, end: str) -> frozenset[str]:
    texts = (axiom.text for axiom in entity.axioms if axiom.text.startswith(end))
    named = {iri for text in texts for iri in re.findall(r"<([^<>]+)>", text)}
    return frozenset(i for i in named if not i.startswith(BUILT_IN) or _is_datatype(i))


def _is_datatype(iri: str) -> bool:
    return iri.startswith(PREFIXES["xsd"])


class PropertyMatcher:
    def __init__(
        self,
        properties: Sequence[Mapping[str, Property]],
        classes: Sequence[Entities],
        beliefs: Mapping[Pair, float],
    ) -> None:
        """`beliefs` are the probabilities of the pairs of classes."""
        self._properties, self._classes, self._beliefs = properties, classes, beliefs
        self._signatures = [Counter(p.ends for p in side.values()) for side in properties]
        self._partners: dict[str, list[str]] = {}
        for (one, other), belief in beliefs.items():
            if belief >= 0.3:
                self._partners.setdefault(one, []).append(other)

    def candidates(self) -> list[Candidate]:
        """The best first."""
        ours, theirs = self._properties
        named = [
            {iri: _renamed(one, classes) for iri, one in side.items()}
            for side, classes in zip(self._properties, self._classes, strict=True)
        ]
        found = {(c.source, c.target): c for c in find_candidates(named[0], named[1])}
        by_name = {
            pair: c.evidence["names"].score for pair, c in found.items() if "names" in c.evidence
        }
        for pair in self._alone_between_partners():
            found.setdefault(pair, Candidate(*pair, 0))
        pairs = [p for p in found if {ours[p[0]].kind, theirs[p[1]].kind} != {OBJECT, DATA}]
        rows = [dict(self._features(pair, by_name)) for pair in pairs]
        model = LogisticModel.prior("properties", "match-weights.toml")
        scored = zip(pairs, rows, model.probabilities(rows).tolist(), strict=True)
        candidates = [_explained(found[pair], row, p) for pair, row, p in scored]
        return sorted(candidates, key=lambda c: (-c.probability, c.source, c.target))

    def _alone_between_partners(self) -> Iterator[Pair]:
        """The pairs of properties that are each the only one between two matched classes."""
        alone = [
            {
                tuple(map(min, one.ends)): iri
                for iri, one in side.items()
                if counts[one.ends] == 1 and all(len(end) == 1 for end in one.ends)
            }
            for side, counts in zip(self._properties, self._signatures, strict=True)
        ]
        for ends, iri in alone[0].items():
            domains, ranges = (self._partners.get(end, ()) for end in ends)
            others = (alone[1].get((domain, range_)) for domain in domains for range_ in ranges)
            yield from ((iri, other) for other in others if other)

    def _features(self, pair: Pair, by_name: Mapping[Pair, float]) -> Iterator[tuple[str, float]]:
        one, other = (side[iri] for side, iri in zip(self._properties, pair, strict=True))
        inverses = [by_name.get((a, b), 0) for a in one.inverses for b in other.inverses]
        yield "names", min(max(logit(by_name.get(pair, 0)), -2), 3)
        yield "inverses' names", max(inverses, default=0)
        agreements = []
        for end, ours, theirs in zip(_ENDS, one.ends, other.ends, strict=True):
            if not (ours and theirs):
                continue
            if any(map(_is_datatype, ours | theirs)):
                are_datatypes = all(map(_is_datatype, ours | theirs))
                yield "datatypes differ", are_datatypes and not _families(ours) & _families(theirs)
                continue
            same = self._belief(ours, theirs)
            above = self._above(0, ours), self._above(1, theirs)
            nested = max(same, self._belief(above[0], theirs), self._belief(ours, above[1]))
            yield f"{end}s agree", same
            yield f"{end}s differ", 1 - nested
            agreements.append(same)
        if agreements[1:] and self._signatures[0][one.ends] == self._signatures[1][other.ends] == 1:
            yield "alone between their classes", min(agreements)

    def _belief(self, ours: Iterable[str], theirs: Iterable[str]) -> float:
        beliefs = (1 if a == b else self._beliefs.get((a, b), 0) for a in ours for b in theirs)
        return min(1, 1.5 * max(beliefs))

    def _above(self, side: int, iris: Iterable[str]) -> set[str]:
        classes = self._classes[side]
        return reached(iris, lambda iri: classes[iri].parents if iri in classes else ())


def _families(datatypes: Iterable[str]) -> set[str]:
    """A string may hold anything."""
    names = " ".join(iri.removeprefix(PREFIXES["xsd"]) for iri in datatypes).lower()
    return {name for name, words in _FAMILIES.items() if re.search(words, names)} or set(_FAMILIES)


def _renamed(one: Property, classes: Entities) -> Entity:
    """With a name that lacks what its domain and range say: "has a member" for "hasClubMember"."""
    labels = (classes[iri].label for end in one.ends for iri in end if iri in classes)
    implied = {word for label in labels for word in words_of(label)}
    words = [w for w in words_of(one.entity.label) if w not in _AUXILIARIES]
    bare = [word for word in words if word not in implied]
    names = {" ".join(map(wordnet.verb_base, some)) for some in (words, bare) if some}
    return replace(one.entity, synonyms=one.entity.synonyms | names, axioms=frozenset())


def _explained(candidate: Candidate, row: Mapping[str, float], probability: float) -> Candidate:
    evidence = {kind: e for kind, e in candidate.evidence.items() if kind == "names"}
    verdicts = [f"{end}s {how}" for end in _ENDS for how in ("agree", "differ")]
    if said := [verdict for verdict in verdicts if row.get(verdict, 0) > 0.5]:
        agreement = sum(row.get(f"{end}s agree", 0) for end in _ENDS) / 2
        reason = "their " + " and their ".join(said)
        reason += ", and no other property has those" * ("alone between their classes" in row)
        evidence["domain and range"] = Likeness(round(agreement, 3), reason)
    is_by_name = row["names"] > 0
    return replace(
        candidate,
        probability=probability,
        evidence=evidence,
        method=candidate.method if is_by_name else "domain and range",
        names=candidate.names if is_by_name else None,
    )
