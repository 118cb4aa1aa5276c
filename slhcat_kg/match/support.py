"""What `match` weighs beside names, and may speak for a mapping whose names do not."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from slhcat_kg.match.candidates import classes_in
from slhcat_kg.match.members import alike_in_members, member_names
from slhcat_kg.match.properties import PropertyMatcher, properties_in
from slhcat_kg.match.retrieval import Pair
from slhcat_kg.model.ontology import Ontology

_ALIKE_IN_MEMBERS = 0.5
_PLAUSIBLE = 0.25  # below `match`'s threshold, as it has the probabilities of unmapped classes too


def supported(
    ontologies: Sequence[Ontology], asked: Collection[Pair], equivalent: Iterable[Pair]
) -> dict[Pair, float]:
    """How well, for those of `asked` that are at all. Pairs may be given in either order.

    Classes are judged by their members. Properties are judged with their domains and ranges,
    which agree if they are `equivalent`.
    """
    source, target = ontologies

    def facing(pairs: Iterable[Pair]) -> list[Pair]:
        both_ways = (ends for pair in pairs for ends in (pair, pair[::-1]))
        return sorted({(a, b) for a, b in both_ways if source.owns(a) and target.owns(b)})

    pairs, mapped = facing(asked), facing(equivalent)
    scores = _by_members(source, target, pairs, mapped)
    if any(one in source.properties and other in target.properties for one, other in pairs):
        scores = chain(scores, _by_domain_and_range(ontologies, pairs, mapped))
    return {ends: score for pair, score in scores for ends in (pair, pair[::-1]) if ends in asked}


def _by_members(
    source: Ontology, target: Ontology, pairs: Sequence[Pair], mapped: Sequence[Pair]
) -> Iterator[tuple[Pair, float]]:
    """The other mapped classes show which words are common, and whose members are more alike."""
    if not any(
        member_names(target, [other]) and member_names(source, [one]) for one, other in pairs
    ):
        return
    ours, theirs = (sorted(set(ends)) for ends in zip(*pairs, *mapped, strict=True))
    members = member_names(source, ours), member_names(target, theirs)
    for pair, likeness in alike_in_members(*members, set()).items():
        if likeness.score >= _ALIKE_IN_MEMBERS:
            yield pair, likeness.score


def _by_domain_and_range(
    ontologies: Sequence[Ontology], pairs: Sequence[Pair], equivalent: Iterable[Pair]
) -> Iterator[tuple[Pair, float]]:
    properties = [properties_in(ontology, sorted(ontology.properties)) for ontology in ontologies]
    classes = [classes_in(ontology.entities) for ontology in ontologies]
    matcher = PropertyMatcher(properties, classes, dict.fromkeys(equivalent, 1.0))
    around = [(a, b) for a, b in pairs if a in properties[0] and b in properties[1]]
    for c in matcher.candidates(around):
        if c.probability >= _PLAUSIBLE:
            yield (c.source, c.target), c.probability
