"""The repairs that need no judgement: a retired end has one successor, and that one is in use."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from slhcat_kg.evolve.labels import claim_of
from slhcat_kg.evolve.step import End, Step
from slhcat_kg.model.correspondence import Correspondence, Edit, MappingSet


@dataclass(frozen=True)
class Repair:
    replacement: Correspondence
    obstacle: str = ""  # why a curator must decide after all
    is_duplicate: bool = False  # the alignment already says it


def find_repairs(step: Step, alignment: MappingSet) -> dict[int, Repair]:
    """By the mapping's place in `step.mappings`."""
    claims = set(map(claim_of, step.mappings))
    pairs = {frozenset((m.subject, m.object)) for m in step.mappings}
    rejected = {claim_of(step.located(m)) for m in alignment.correspondences if m.negated}
    repairs = {}
    for number, mapping in enumerate(step.mappings):
        if (new := _with_successors(step, mapping)) is None:
            continue
        claim, pair = claim_of(new), frozenset((new.subject, new.object))
        if claim in rejected:
            repairs[number] = Repair(new, "the alignment rejects that pair")
        elif claim in claims:
            repairs[number] = Repair(new, is_duplicate=True)
        elif pair in pairs:
            repairs[number] = Repair(new, "the alignment relates that pair in another way")
        else:
            repairs[number] = Repair(new)
    return repairs


def safe_edits(step: Step, repairs: Mapping[int, Repair]) -> list[Edit]:
    return [
        Edit(step.mappings[number], repair.replacement)
        for number, repair in repairs.items()
        if not repair.obstacle
    ]


def _with_successors(step: Step, mapping: Correspondence) -> Correspondence | None:
    """None unless an end is retired, and every retired end has its successor."""
    new = None
    for end in step.ends(mapping):
        if end.iri not in end.side.live:
            if (successor := _successor(end)) is None:
                return None
            fields = {end.role: successor, f"{end.role}_label": end.side.live[successor].label}
            new = replace(new or mapping, **fields)  # type: ignore[arg-type]
    return new


def _successor(end: End) -> str | None:
    successors, retired = end.side.successors(end.iri), end.side.described(end.iri)
    if len(successors) != 1 or (entity := end.side.live.get(successors[0])) is None:
        return None
    return successors[0] if not retired or retired.is_property == entity.is_property else None
