"""RDF2Vec: a vector for each entity of both old releases, from walks across the old alignment."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from slhcat_kg.evolve.paper.walks import Graph, Sentences, require_walker, walk
from slhcat_kg.evolve.risk.neighbourhood import links_of
from slhcat_kg.evolve.risk.situation import Situation
from slhcat_kg.evolve.step import Step
from slhcat_kg.model.extras import require_extra
from slhcat_kg.model.fingerprints import fingerprint
from slhcat_kg.model.progress import stage
from slhcat_kg.model.settings import PAPER_PREFIX, Forecasting
from slhcat_kg.store.cache import Cache

Vectors = NDArray[np.float32]


def require_libraries(methods: Iterable[str], settings: Forecasting) -> None:
    require_walker(settings.embedding.walker)
    for method in methods:
        if method.startswith(PAPER_PREFIX):
            require_extra("rdf2vec", f"--method {method}")


def graph_of(step: Step) -> Graph:
    added = {iri for side in step.sides for iri in side.new.keys() - side.old.keys()}
    return Graph.of(
        (iri for side in step.sides for iri in side.old),
        (link for link in links_of(step) if added.isdisjoint(link)),
    )


class Space:
    """Vectors of two trainings cannot be compared, so one space serves to learn and to predict."""

    def __init__(self, step: Step, settings: Forecasting, cache: Cache) -> None:
        graph = graph_of(step)
        self._rows = {iri: row for row, iri in enumerate(graph.words[: graph.entities])}
        edges = hashlib.sha256(graph.edges.tobytes()).hexdigest()
        key = fingerprint(__name__, settings.embedding, settings.seed, graph.words, edges)

        def embed() -> bytes:
            with stage(f"Embedded {graph.entities:,} entities"):
                return _train(graph, settings).astype("<f4").tobytes()

        vectors = np.frombuffer(cache.remembered(key, "the vectors", embed), "<f4")
        self._vectors: Vectors = vectors.reshape(graph.entities, -1)

    def of_changes(self, situation: Situation) -> Vectors:
        """An entity that the space lacks gets the mean of its nearest neighbours that it has."""
        neighbours = defaultdict(set)
        for one, _, other in links_of(situation.step):
            neighbours[one].add(other)
            neighbours[other].add(one)
        known = self._extended(neighbours)
        vectors = np.zeros((len(situation.near), self._vectors.shape[1]), np.float32)
        for number, (_, iri) in enumerate(situation.near):
            vectors[number] = known.get(iri, 0)
        return vectors

    def _extended(self, neighbours: Mapping[str, set[str]]) -> dict[str, Vectors]:
        known = {iri: self._vectors[row] for iri, row in self._rows.items()}
        pending = {iri for iri in neighbours if iri not in known}
        while layer := {
            iri: np.mean([known[other] for other in sorted(around)], axis=0)
            for iri in pending
            if (around := {other for other in neighbours[iri] if other in known})
        }:
            known |= layer
            pending = {other for iri in layer for other in neighbours[iri] if other not in known}
        return known


def _train(graph: Graph, settings: Forecasting) -> Vectors:
    from gensim.models import Word2Vec

    embedding = settings.embedding
    model = Word2Vec(
        Sentences(graph, walk(graph, embedding, settings.seed)),
        vector_size=embedding.dimensions,
        sg=1,
        min_count=1,
        epochs=embedding.epochs,
        seed=settings.seed,
        workers=1,  # threads race, and the same seed would no longer give the same vectors
    )
    return np.asarray(model.wv[graph.words[: graph.entities]])
