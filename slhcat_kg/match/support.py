"""Whether the two hierarchies agree with a candidate pair. The store does the walking."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from slhcat_kg.match.names import Likeness
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.vocabulary import SUBCLASS_OF, TYPE
from slhcat_kg.store.graphs import WORK, materialise

Pair = tuple[str, str]

_FURTHER_UP = 0.6


def support(
    source: Entities, target: Entities, candidates: Collection[Pair], anchors: Collection[Pair]
) -> dict[Pair, Likeness]:
    """`anchors` are the pairs that are sure. A score of 0 means that both lie elsewhere."""
    graph = materialise("match", _edges(source, target, candidates, anchors))
    above: dict[str, dict[Pair, bool]] = defaultdict(dict)
    by_end = defaultdict(list)
    for anchor in anchors:
        for iri in anchor:
            by_end[iri].append(anchor)
    for iri, ancestor, direct in graph.rows("match/anchors-above"):
        above[iri] |= dict.fromkeys(by_end[ancestor], direct == "true")
    over = {(a, b): (one, other) for a, b, one, other in sorted(graph.rows("match/anchors-below"))}

    found = {}
    for pair in candidates:
        ours, theirs = above.get(pair[0], {}), above.get(pair[1], {})
        shared = [(ours[a] + theirs[a], a) for a in ours.keys() & theirs.keys() if a[0] in source]
        closeness, (ancestor, _) = max(shared, default=(0, ("", "")))
        if pair in over and closeness < 2:
            found[pair] = Likeness(1, f'both lie directly over "{source[over[pair][0]].label}"')
        elif ancestor:
            score = (_FURTHER_UP, (1 + _FURTHER_UP) / 2, 1)[closeness]
            found[pair] = Likeness(score, f'both lie under "{source[ancestor].label}"')
        elif ours and theirs:
            found[pair] = Likeness(0, "they lie under different classes")
    return found


def _edges(
    source: Entities, target: Entities, candidates: Collection[Pair], anchors: Collection[Pair]
) -> Iterator[tuple[str, str, str]]:
    for ontology in source, target:
        for iri, entity in ontology.items():
            # What a class is part of places it as well as what it is a kind of.
            above = entity.parents | entity.fillers
            yield from ((iri, SUBCLASS_OF.value, other) for other in above if other in ontology)
    for iri in {iri for pair in candidates for iri in pair}:
        yield iri, TYPE.value, WORK + "Candidate"
    yield from ((one, WORK + "candidate", other) for one, other in candidates)
    yield from ((one, WORK + "anchor", other) for one, other in anchors)
