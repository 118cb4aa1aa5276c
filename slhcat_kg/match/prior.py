"""How far these two ontologies can be expected to have one thing under two labels.

The weights expect ontologies that overlap, and that have words and hierarchies of their own. But
two may be parts of one vocabulary, as two modules of an ontology are: their shared inner classes
have the same labels and parents, and their leaves do not overlap. There, another label or another
place means another thing.
"""

from collections import Counter
from collections.abc import Iterable
from math import log

import numpy as np

from slhcat_kg.match.features.context import Context
from slhcat_kg.match.problem import Problem
from slhcat_kg.match.side import Side
from slhcat_kg.ranking.matrices import Dense

_ASSUMED = 0.2  # each share starts from this, with the weight of one class
_SURE, _ALIKE_BY_CHANCE = 0.9, 0.1  # a belief, and the share of leaves that may have it wrongly
_USUAL = 0.1  # with less than this in the two shares together, the odds fall


def prior_shifts(problem: Problem, context: Context, beliefs: Dense) -> Dense:
    """What to add to the log-odds of each pair. It is 0 for ontologies that were made apart."""
    ours, theirs = problem.sides

    def where(flags: Iterable[bool]) -> Dense:
        return np.fromiter(flags, bool, len(problem.pairs))

    has_one_label = where(ours.labels[a] == theirs.labels[b] for a, b in problem.pairs)
    is_changed = ~has_one_label | where(map(context.has_other_parents, problem.pairs))
    inner = [{p for e in side.entities.values() for p in e.parents} for side in problem.sides]
    are_inner = where(a in inner[0] and b in inner[1] for a, b in problem.pairs)
    likely = beliefs * (beliefs > 0.5)
    changed = (likely[are_inner & is_changed].sum() + _ASSUMED) / (likely[are_inner].sum() + 1)
    leaves = ours.leaves, theirs.leaves
    is_sure = (beliefs > _SURE) & where(a in leaves[0] and b in leaves[1] for a, b in problem.pairs)
    reworded = is_sure.sum() / (min(map(len, leaves)) + 1) - _ALIKE_BY_CHANCE
    evidence = changed + max(reworded, _shared_leaves(ours, theirs))
    return np.asarray(is_changed * min(0, 2 * log(evidence / _USUAL)))


def _shared_leaves(ours: Side, theirs: Side) -> float:
    """The share that have a namesake, beyond the few that have one in their own ontology too."""
    one, other = (Counter(side.labels[iri] for iri in side.leaves) for side in (ours, theirs))
    by_chance = sum(count > 1 for side in (one, other) for count in side.values())
    shared = max(0, len(one.keys() & other.keys()) - by_chance)
    return (shared + _ASSUMED) / (min(len(one), len(other)) + 1)
