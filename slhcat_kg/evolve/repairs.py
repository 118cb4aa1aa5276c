"""The repairs that need no judgement: a retired end has one successor, and that one is in use."""

from collections.abc import Set
from dataclasses import dataclass, replace

from slhcat_kg.evolve.curation import Pair, pair_of
from slhcat_kg.evolve.labels import claim_of
from slhcat_kg.evolve.step import End, Step
from slhcat_kg.model.correspondence import Correspondence, MappingSet


@dataclass(frozen=True)
class Repair:
    replacement: Correspondence
    obstacle: str = ""  # why a curator must decide after all
    is_duplicate: bool = False  # the alignment already says it


def find_repairs(step: Step, alignment: MappingSet, refused: Set[Pair]) -> dict[int, Repair]:
    """By the mapping's place in `step.mappings`. None leads to a pair that is `refused`."""
    claims = set(map(claim_of, step.mappings))
    pairs = set(map(pair_of, step.mappings))
    rejected = {claim_of(step.located(m)) for m in alignment.correspondences if m.negated}
    repairs = {}
    for number, mapping in enumerate(step.mappings):
        if (new := _with_successors(step, mapping)) is None or pair_of(new) in refused:
            continue
        claim, pair = claim_of(new), pair_of(new)
        if claim in rejected:
            repairs[number] = Repair(new, "the alignment rejects that pair")
        elif claim in claims:
            repairs[number] = Repair(new, is_duplicate=True)
        elif pair in pairs:
            repairs[number] = Repair(new, "the alignment relates that pair in another way")
        else:
            repairs[number] = Repair(new)
    return repairs


def moved(mapping: Correspondence, end: End, iri: str) -> Correspondence:
    """With another entity, which is in use, at one end."""
    fields = {end.role: iri, f"{end.role}_label": end.side.live[iri].label}
    return replace(mapping, **fields)  # type: ignore[arg-type]


def _with_successors(step: Step, mapping: Correspondence) -> Correspondence | None:
    """None unless an end is retired, and every retired end has its successor."""
    new = None
    for end in step.ends(mapping):
        if end.iri not in end.side.live:
            if (successor := _successor(end)) is None:
                return None
            new = moved(new or mapping, end, successor)
    return new


def _successor(end: End) -> str | None:
    successors, retired = end.side.successors(end.iri), end.side.described(end.iri)
    if len(successors) != 1 or (entity := end.side.live.get(successors[0])) is None:
        return None
    return successors[0] if not retired or retired.is_property == entity.is_property else None
