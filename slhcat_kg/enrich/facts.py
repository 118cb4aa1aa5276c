"""The facts that members gain from the axioms of their categories."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set

from slhcat_kg.enrich.axioms import MARGIN
from slhcat_kg.enrich.knowledge import Claim
from slhcat_kg.enrich.members import Member
from slhcat_kg.enrich.properties import Property
from slhcat_kg.enrich.result import NewTriple, PropertyAxiom


def new_facts(
    members: Mapping[str, Member],
    axioms: Mapping[Claim, PropertyAxiom],
    properties: Mapping[str, Property],
    classes_of: Callable[[str], Sequence[str]],
    partial: Set[Claim],  # these hold only for the members whose class has the property
    min_confidence: float,
) -> Iterator[NewTriple]:
    of_category = defaultdict(list)
    for claim, axiom in axioms.items():
        of_category[claim.category].append((*claim[1:], axiom, claim in partial))
    for iri, member in members.items():
        classes = classes_of(iri)
        offered: dict[str, dict[str, PropertyAxiom]] = defaultdict(dict)
        for category in member.categories:
            for link, value, axiom, is_partial in of_category.get(category, ()):
                if is_partial and properties[link].usual_in.isdisjoint(classes):
                    continue
                rival = offered[link].get(value)
                if value != iri and (rival is None or axiom.confidence > rival.confidence):
                    offered[link][value] = axiom
        for link, by_value in sorted(offered.items()):
            if properties[link].admits(classes):
                chosen = _chosen(iri, by_value, properties[link])
                yield from (one for one in chosen if one.confidence >= min_confidence)


def _chosen(
    member: str, offered: Mapping[str, PropertyAxiom], about: Property
) -> Iterator[NewTriple]:
    known = about.facts.get(member, ())
    ranked = sorted(offered.items(), key=lambda pair: (-pair[1].confidence, pair[0]))
    if about.is_functional:
        is_tie = len(ranked) > 1 and ranked[0][1].confidence - ranked[1][1].confidence < MARGIN
        ranked = [] if known or is_tie else ranked[:1]
    # Beside other values, a new one is right only if the member has several.
    chance = about.share_with_several if known else 1
    for value, axiom in ranked:
        if value not in known:
            fact = member, axiom.property, axiom.value, round(chance * axiom.confidence, 3)
            yield NewTriple(*fact, axiom.category, axiom.reason)
