"""Ranking in rounds: first each name by itself, then with what is believed of those around it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from slhcat_kg.language.encoder import Encoder
from slhcat_kg.model.prediction import MAX_CANDIDATES, Candidate, Evidence
from slhcat_kg.model.progress import track
from slhcat_kg.ranking.features import (
    evidence,
    first_round,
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
from slhcat_kg.ranking.retrieval import KEPT, shortlisted, shortlisted_again
from slhcat_kg.ranking.shortlist import Shortlist, examples_of

_MODULES = wording, names, meaning, shape, evidence
_SWITCHES = {names: "exact", meaning: "similarity"}  # for `--without`
_FEWEST_LABELS, _MOST_LABELS = 20, 3000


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
        reasons = []
        is_same = self._first(ranking) == self._first(by_name)
        for own, earlier, holds in zip(ranking.reasons, by_name.reasons, is_same, strict=True):
            in_place = {first_round.REASON: earlier if holds else ()}
            reasons.append(tuple(said for one in own for said in in_place.get(one, [one])))
        return ranking._replace(reasons=reasons)

    def taught(self, network: Network, seed: int) -> Network:
        """Fitted further on the run's labels. The more there are, the further it goes."""
        answers, numbers = self._problem.answers, self.hierarchy.numbers
        rows = self._around.rows_with_labels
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
        modules = [module for module in _MODULES if _SWITCHES.get(module) not in self._without]
        for rows in track(list(in_batches(queries, self.hierarchy.width)), "Ranking names"):
            features = (f for module in modules for f in module.features(self.queries, rows))
            yield shortlisted(features, self.hierarchy, self._allowed)

    def context_shortlists(
        self, by_name: Ranking, found: Sequence[Sequence[Evidence]]
    ) -> Iterator[Shortlist]:
        """`found` is the evidence that rests on other classes, for the first ones asked about."""
        hierarchy = self.hierarchy
        of_classes = dict(zip(self.asked.tolist(), found, strict=False))
        every = [of_classes.get(number, ()) for number in range(self._around.size)]
        proposed = evidence.by_source(every, hierarchy)
        beliefs = Beliefs(self._around, self._beliefs(by_name), proposed)
        parts = {"inheritance": beliefs.of_parents, "siblings": beliefs.of_siblings}
        parts |= {"learning": beliefs.of_alike, "labels": beliefs.of_labels}
        for rows in in_batches(np.arange(len(self.asked)), 0):
            own = by_name.probabilities[rows]
            features = list(first_round.features(own, self.queries))
            for name, part in parts.items():
                features += () if name in self._without else part(rows)
            for source, on in proposed.items():
                features += with_descendants(source, source, on[self.asked[rows]], hierarchy)
            yield shortlisted_again(own, features, self._allowed)

    def candidates(
        self, ranking: Ranking, most: int = MAX_CANDIDATES
    ) -> Iterator[tuple[Candidate, ...]]:
        """For each class that was asked about. What they leave is the belief in none of them."""
        classes = self.hierarchy.classes
        values, columns = greatest(ranking.probabilities[:, :-1], most)
        rows = zip(columns.tolist(), values.astype("f8").round(3).tolist(), strict=True)
        for row, chances in rows:
            pairs = zip(row, chances, strict=True)
            yield tuple(Candidate(classes[column], p) for column, p in pairs if column >= 0)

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
