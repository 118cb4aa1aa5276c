"""Which members belong in their categories. Wikipedia files a club's stadium among its players."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, repeat
from typing import NamedTuple

from slhcat_kg.enrich.conflicts import Conflicts
from slhcat_kg.enrich.knowledge import Knowledge
from slhcat_kg.language.titles import is_list

_LEAD = 1.4  # with less, it is one category's word against another's


class Member(NamedTuple):
    categories: Sequence[str]  # those that it belongs in
    support: Mapping[str, float]  # for each class of those, the sum of their confidences
    against: Mapping[str, float]  # likewise, of its categories that conflict with the class
    sources: Mapping[str, str]  # for each class, the most confident category that is mapped to it


def pointed_to(knowledge: Knowledge) -> Iterator[list[str]]:
    """For each thing, its types and the classes of its categories."""
    for thing in knowledge.memberships.keys() | knowledge.types.keys():
        mapped = (knowledge.categories[iri].target for iri in knowledge.memberships.get(thing, ()))
        yield [*knowledge.types.get(thing, ()), *filter(None, mapped)]


def judged(member: str, types: Sequence[str], knowledge: Knowledge, conflicts: Conflicts) -> Member:
    """`types` are the known ones, which no number of categories outweighs."""
    name = knowledge.name_of(member).casefold()
    own: dict[str, str | None] = {}
    votes: dict[str, float] = defaultdict(float)
    sources: dict[str, tuple[float, str]] = {}
    # A list, and the article that a category is named after, are about its members.
    for iri in () if is_list(name) else knowledge.memberships[member]:
        label, target, confidence = knowledge.categories[iri]
        if label.casefold() != name:
            own[iri] = target
            if target:
                votes[target] += confidence
                sources[target] = max((confidence, iri), sources.get(target, (0, "")))

    support: dict[str, float] = {}
    against: dict[str, float] = {}
    typed = set(map(conflicts.branch, types))
    of_branch: dict[str, float] = defaultdict(float)
    for iri, vote in votes.items():
        of_branch[conflicts.branch(iri)] += vote
    for iri in sorted(votes, key=lambda iri: (-votes[iri], iri)):
        if any(map(conflicts.are_disjoint, repeat(iri), (*types, *support))):
            continue
        branch = conflicts.branch(iri)
        opposed = sum(compress(votes.values(), map(conflicts.conflict, repeat(iri), votes)))
        if branch in typed or (
            of_branch[branch] > _LEAD * opposed
            and not any(map(conflicts.conflict, repeat(iri), types))
        ):
            support[iri] = sum(
                compress(votes.values(), map(conflicts.is_under, votes, repeat(iri)))
            )
            against[iri] = opposed
    kept = [iri for iri, target in own.items() if target is None or target in support]
    return Member(kept, support, against, {target: sources[target][1] for target in support})
