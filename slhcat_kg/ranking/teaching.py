"""Learning from a run's labels: the models are fitted further, and a third round is added."""

from collections.abc import Iterable, Iterator

import numpy as np

from slhcat_kg.ranking.features import earlier, shape
from slhcat_kg.ranking.features.labels import Labels
from slhcat_kg.ranking.matrices import Dense, evenly, in_batches, incidence
from slhcat_kg.ranking.network import Network
from slhcat_kg.ranking.ranker import Ranker, Ranking
from slhcat_kg.ranking.retrieval import shortlisted_again
from slhcat_kg.ranking.shortlist import Shortlist, examples_of

FEWEST_LABELS, _MOST_LABELS = 20, 3000
_BATCH, _MOST_STEPS, _RATE = 32, 400, 2e-3


class Teaching:
    """`shipped` is the first round's model, which has seen none of the labels."""

    def __init__(self, ranker: Ranker, shipped: Network, seed: int) -> None:
        self._ranker, self._shipped, self._seed = ranker, shipped, seed
        rows = ranker.around.rows_with_labels
        self._rows = rows[evenly(len(rows), _MOST_LABELS)]
        hierarchy, answers = ranker.hierarchy, ranker.problem.answers
        given = (answers[number].target for number in ranker.asked[self._rows].tolist())
        self._answers = [[hierarchy.numbers.get(iri, hierarchy.none)] for iri in given]
        self._of_names = list(ranker.shortlists(ranker.query_of[self._rows]))
        expected = ranker.ranked(self._of_names, shipped).probabilities
        labels = incidence(self._answers, hierarchy.width)
        self._labels = Labels(ranker.around, self._rows, labels, expected)

    def first_network(self) -> Network:
        return self._fitted(self._shipped, self._of_names, _RATE)

    def from_labels(self, network: Network, by_name: Ranking, in_context: Ranking) -> Ranking:
        """The third round."""
        taught = self._fitted(network, self.shortlists(by_name, in_context, self._rows), 2 * _RATE)
        return self._ranker.again(taught, self.shortlists(by_name, in_context), in_context)

    def shortlists(
        self, by_name: Ranking, in_context: Ranking, rows: Dense | None = None
    ) -> Iterator[Shortlist]:
        ranker = self._ranker
        rows = np.arange(len(ranker.asked)) if rows is None else rows
        for some in in_batches(rows, max(ranker.hierarchy.width, len(self._rows))):
            features = [
                *earlier.features("by name", by_name.probabilities[some]),
                *earlier.features("in context", own := in_context.probabilities[some]),
                *shape.features(ranker.queries, some),
                *self._labels.features(some),
            ]
            yield shortlisted_again(own, features, ranker.allowed)

    def _fitted(self, network: Network, shortlists: Iterable[Shortlist], rate: float) -> Network:
        """The more labels there are, the further it goes."""
        count = len(self._rows)
        examples = examples_of(shortlists, np.arange(count), network.features, self._answers)
        return network.fitted([(examples, _BATCH)], min(count // 2, _MOST_STEPS), rate, self._seed)


def teaching_of(ranker: Ranker, shipped: Network, seed: int) -> Teaching | None:
    """None if there are too few labels, or learning from them is switched off."""
    is_off = {"labels", "learning"}.intersection(ranker.without)
    if is_off or len(ranker.around.rows_with_labels) < FEWEST_LABELS:
        return None
    return Teaching(ranker, shipped, seed)
