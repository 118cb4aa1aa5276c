"""Ranking in rounds: first each name by itself, then with what is believed of those around it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import diags_array, vstack

from slhcat_kg.language.encoder import Encoder
from slhcat_kg.model.prediction import MAX_CANDIDATES, Candidate, Evidence
from slhcat_kg.model.progress import track
from slhcat_kg.ranking.features import (
    Feature,
    evidence,
    meaning,
    names,
    shape,
    with_descendants,
    wording,
)
from slhcat_kg.ranking.features.context import Beliefs
from slhcat_kg.ranking.index import TargetIndex
from slhcat_kg.ranking.matrices import (
    Dense,
    Sparse,
    evenly,
    from_cells,
    from_columns,
    greatest,
    in_batches,
    numbered,
    pruned,
)
from slhcat_kg.ranking.neighbourhood import Neighbourhood
from slhcat_kg.ranking.network import Network
from slhcat_kg.ranking.queries import Queries
from slhcat_kg.ranking.query import Problem
from slhcat_kg.ranking.retrieval import shortlisted
from slhcat_kg.ranking.shortlist import Shortlist, examples_of

# By the name that `--without` knows, where it knows one.
_MODULES = {
    "words": wording,
    "exact": names,
    "similarity": meaning,
    "shape": shape,
    "all": evidence,
}
KEPT = 20  # candidates, from one round to the next
_ADDED_BY_CONTEXT = 8
_FEWEST_LABELS, _MOST_LABELS = 20, 3000
_UNLIKELY = 1e-4
_BY_NAME = "the name"  # stands for the first round's reasons


class Ranking(NamedTuple):
    """A row for each class that was asked about, and a column for each class of the target."""

    probabilities: Sparse
    reasons: Sequence[tuple[str, ...]]


class Ranker:
    """`allowed` are the classes that may be answers, and `without` what is switched off."""

    def __init__(
        self,
        problem: Problem,
        index: TargetIndex,
        encoder: Encoder,
        allowed: Dense,
        without: Collection[str],
    ) -> None:
        self._problem, self._allowed, self._without = problem, np.append(allowed, False), without
        self.hierarchy, self.asked = index.hierarchy, np.array(list(problem.queries))
        distinct, self.query_of = numbered(problem.queries.values())
        self.queries = Queries(distinct, index, encoder, "learning" not in without)
        self._around = Neighbourhood(problem, self.queries, self.asked, self.query_of)

    def by_name(self, network: Network, shortlists: Iterable[Shortlist]) -> Ranking:
        found = self._ranked(shortlists, network)
        return Ranking(
            found.probabilities[self.query_of], [found.reasons[q] for q in self.query_of]
        )

    def in_context(
        self, network: Network, shortlists: Iterable[Shortlist], by_name: Ranking
    ) -> Ranking:
        ranking = self._ranked(shortlists, network)
        is_same = self._first(ranking) == self._first(by_name)
        reasons = [
            tuple(r for one in own for r in ((first if same else ()) if one == _BY_NAME else [one]))
            for own, first, same in zip(ranking.reasons, by_name.reasons, is_same, strict=True)
        ]
        return ranking._replace(reasons=reasons)

    def taught(self, network: Network, seed: int) -> Network:
        """Fitted further on the run's labels. The more there are, the further it goes."""
        answers, numbers = self._problem.answers, self.hierarchy.numbers
        rows = np.flatnonzero([number in answers for number in self.asked.tolist()])
        rows = rows[evenly(len(rows), _MOST_LABELS)]
        if len(rows) < _FEWEST_LABELS or {"labels", "learning"}.intersection(self._without):
            return network
        right = [[numbers.get(answers[number].target, -1)] for number in self.asked[rows].tolist()]
        shortlists = self.shortlists(self.query_of[rows])
        examples = examples_of(shortlists, np.arange(len(rows)), network.features, right)
        return network.fitted([(examples, 32)], min(len(rows) // 2, 400), 2e-3, seed)

    def shortlists(self, queries: Dense | None = None) -> Iterator[Shortlist]:
        """For the first round, with a row for each distinct query."""
        queries = np.arange(len(self.queries.items)) if queries is None else queries
        modules = [module for name, module in _MODULES.items() if name not in self._without]
        for rows in track(list(in_batches(queries, self.hierarchy.width)), "Ranking names"):
            features = (f for module in modules for f in module.features(self.queries, rows))
            yield shortlisted(features, self.hierarchy, self._allowed)

    def context_shortlists(
        self, by_name: Ranking, found: Mapping[int, Sequence[Evidence]]
    ) -> Iterator[Shortlist]:
        """`found` is the evidence that rests on other classes, by the class that it is about."""
        size, hierarchy = self._around.size, self.hierarchy
        proposed = evidence.by_source([found.get(number, ()) for number in range(size)], hierarchy)
        beliefs = Beliefs(self._around, self._beliefs(by_name), proposed)
        parts = {"inheritance": beliefs.of_parents, "siblings": beliefs.of_siblings}
        parts |= {"learning": beliefs.of_alike, "labels": beliefs.of_labels}
        only_allowed = diags_array(self._allowed.astype("f4"), format="csr")
        for rows in in_batches(np.arange(len(self.asked)), 0):
            own = by_name.probabilities[rows]
            features = [
                Feature("by name", _BY_NAME, (own / _UNLIKELY).log1p()),
                Feature("by name, probability", _BY_NAME, own),
                Feature("best by name", "", own.max(axis=1).toarray().reshape(-1, 1)),
                Feature("no class", "", np.arange(hierarchy.width) == hierarchy.none),
                Feature("answers are inner", "", np.full((len(rows), 1), self.queries.innerness)),
                *(
                    f
                    for name, part in parts.items()
                    if name not in self._without
                    for f in part(rows)
                ),
            ]
            for source, on in proposed.items():
                features += with_descendants(source, source, on[self.asked[rows]], hierarchy)
            kept = own @ only_allowed
            added = sum((f.values for f in features if f.proposes), own * 0) @ only_allowed
            added -= added.multiply(kept > 0)
            added.eliminate_zeros()
            classes = np.hstack([greatest(kept, KEPT)[1], greatest(added, _ADDED_BY_CONTEXT)[1]])
            yield Shortlist.of(classes, hierarchy.none, features)

    def candidates(
        self, ranking: Ranking, most: int = MAX_CANDIDATES
    ) -> Iterator[tuple[Candidate, ...]]:
        """For each class that was asked about. What they leave is the belief in none of them."""
        classes = self.hierarchy.classes
        values, columns = greatest(ranking.probabilities[:, :-1], most)
        for row, chances in zip(
            columns.tolist(), values.astype("f8").round(3).tolist(), strict=True
        ):
            yield tuple(
                Candidate(classes[c], p) for c, p in zip(row, chances, strict=True) if c >= 0
            )

    def _ranked(self, shortlists: Iterable[Shortlist], network: Network) -> Ranking:
        parts, reasons = [], []
        for shortlist in shortlists:
            found, why = shortlist.ranked(network)
            parts.append(pruned(from_columns(found, shortlist.classes, self.hierarchy.width), KEPT))
            reasons += why
        return Ranking(vstack(parts, format="csr"), reasons)

    def _first(self, ranking: Ranking) -> Dense:
        return greatest(ranking.probabilities[:, :-1], 1)[1][:, 0]

    def _beliefs(self, ranking: Ranking) -> Sparse:
        """A row for each class of the source. A given answer holds in place of a ranked one."""
        is_open = [[number not in self._problem.answers] for number in self.asked.tolist()]
        places = from_columns(np.array(is_open), self.asked[:, None], self._around.size)
        return places.T.tocsr() @ pruned(ranking.probabilities, MAX_CANDIDATES) + self._answers

    @cached_property
    def _answers(self) -> Sparse:
        numbers, answers = self.hierarchy.numbers, self._problem.answers.items()
        cells = ((n, numbers[a.target], a.probability) for n, a in answers if a.target in numbers)
        return from_cells(cells, (self._around.size, self.hierarchy.width))
