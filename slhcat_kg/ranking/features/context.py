"""Where the classes around a source class are believed to belong."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from slhcat_kg.ranking.features import Feature, logarithm, with_descendants
from slhcat_kg.ranking.matrices import Dense, Sparse, evenly, normalised, pruned, scaled
from slhcat_kg.ranking.neighbourhood import Neighbourhood

_PRIOR = 0.3  # names that every class is taken to have
_KEPT = 8  # classes, of all that a large group believes in


class Beliefs:
    """`of_classes` and each of `evidence` have a row for each class of the source."""

    def __init__(
        self, around: Neighbourhood, of_classes: Sparse, evidence: Mapping[str, Sparse]
    ) -> None:
        self._around, self._of_classes, self._evidence = around, of_classes, evidence
        self._hierarchy = around.queries.index.hierarchy

    def of_parents(self, rows: Dense) -> Iterator[Feature]:
        around = self._around
        parents, reason = around.parents[around.asked[rows]], "its parents belong there"
        yield from self._of_relatives("parents", reason, found := parents @ self._of_classes)
        yield Feature("parents, below", reason, found @ self._hierarchy.descendants)
        yield from self._of_relatives(
            "ancestors", "its ancestors belong there", parents @ self._above
        )
        below = self._below[around.asked[rows]]
        yield from self._of_relatives("children", "its children belong there", below)

    def of_siblings(self, rows: Dense) -> Iterator[Feature]:
        found = self._siblings.without_own(self._around.asked[rows])
        return self._of_relatives("siblings' beliefs", "its siblings belong there", found)

    def of_alike(self, rows: Dense) -> Iterator[Feature]:
        around, reason = self._around, "names with the same head noun belong there"
        alike = around.alike[around.query_of[rows]] @ self._of_classes
        yield self._feature("alike", "similar names belong there", alike)
        yield self._feature("same head", reason, self._same_head.without_own(around.asked[rows]))
        if self._members_of_head:
            found = self._members_of_head.without_own(around.asked[rows])
            yield from with_descendants("members of the head", reason, found, self._hierarchy)
        totals, none = self._totals, self._hierarchy.none
        own, usual = Feature("", "", self._of_classes[around.asked[rows]]), totals[:-1].mean()

        def popularity(candidates: Dense) -> Dense:
            others = (totals[candidates] - own.at(candidates)).clip(0)
            ratio = (others + _PRIOR + usual / 10) / (usual + _PRIOR + usual / 10)
            return np.asarray(np.log(ratio) * (candidates < none))

        reason = "much of the source belongs there"
        yield Feature("share of the run", reason, totals / (totals.sum() + 20))
        yield Feature("popularity", reason, popularity)

    def of_labels(self, rows: Dense) -> Iterator[Feature]:
        reason = "similar names have that label"
        found = self._around.labelled[self._around.query_of[rows]] @ self._of_classes
        yield Feature("labelled alike", reason, found)
        yield self._feature("labelled alike, logarithm", reason, found)

    def _of_relatives(self, name: str, reason: str, beliefs: Sparse) -> Iterator[Feature]:
        yield (feature := self._feature(name, reason, beliefs))
        yield Feature(f"{name}, where relatives agree", reason, feature.values * self._agreement)

    @cached_property
    def _agreement(self) -> float:
        """How far classes seem to belong where their parents do. It is 0 for a usual source."""
        if not self._around.queries.learns:
            return 0
        children, parents = self._around.edges.nonzero()
        some = evenly(len(children), 20_000)
        one, other = self._of_classes[children[some]], self._of_classes[parents[some]]
        size = np.sqrt(one.power(2).sum() * other.power(2).sum())
        return float((one.multiply(other).sum() - size / 2) / (size + 5)) * 5

    def _feature(self, name: str, reason: str, beliefs: Sparse) -> Feature:
        return Feature(name, reason, logarithm(beliefs), proposes=True)

    @cached_property
    def _totals(self) -> Dense:
        return np.asarray(self._of_classes.sum(axis=0))

    @cached_property
    def _above(self) -> Sparse:
        """What is believed of each class's parents and grandparents."""
        parents = pruned(self._around.parents @ self._of_classes, _KEPT)
        return pruned(parents + self._around.parents @ parents, _KEPT)

    @cached_property
    def _below(self) -> Sparse:
        children = pruned(self._around.children @ self._of_classes, _KEPT)
        return pruned(children + self._around.children @ children / 2, _KEPT)

    @cached_property
    def _siblings(self) -> "_Pools":
        return _Pools(self._around.edges, self._of_classes)

    @cached_property
    def _same_head(self) -> "_Pools":
        return _Pools(self._around.heads, self._of_classes)

    @cached_property
    def _members_of_head(self) -> "_Pools | None":
        members = self._evidence.get("members")
        return None if members is None else _Pools(self._around.heads, members)


class _Pools:
    """What groups believe together. A group of n classes costs n steps, and not n squared."""

    def __init__(self, groups: Sparse, beliefs: Sparse) -> None:
        """`groups` has a row for each class, with the weight of each group that it is in."""
        members = groups.sign().T.tocsr()
        self._groups, self._beliefs = groups, beliefs
        self._sums = pruned(members @ beliefs, _KEPT)
        self._sizes = (members @ (np.diff(beliefs.indptr) > 0)).clip(1)

    def without_own(self, classes: Dense) -> Sparse:
        shares = normalised(self._groups[classes])
        shares.data /= self._sizes[shares.indices]
        return (shares @ self._sums - scaled(self._beliefs[classes], shares.sum(axis=1))).maximum(0)
