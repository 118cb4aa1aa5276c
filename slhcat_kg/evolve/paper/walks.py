"""Random walks along the edges of a graph: the sentences that RDF2Vec learns from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.extras import command_for, pip_install
from slhcat_kg.model.settings import Embedding, Walker

Walks = NDArray[np.int32]  # a row for each: entity, predicate, entity, …, and END after a dead end
END = -1


@dataclass(frozen=True)
class Graph:
    words: Sequence[str]  # the entities, then the predicates
    entities: int
    edges: NDArray[np.int32]  # sorted rows of subject, predicate and object

    @classmethod
    def of(cls, entities: Iterable[str], triples: Iterable[tuple[str, str, str]]) -> "Graph":
        distinct = set(triples)
        nodes = sorted({*entities, *(end for a, _, b in distinct for end in (a, b))})
        predicates = sorted({predicate for _, predicate, _ in distinct})
        node = {iri: number for number, iri in enumerate(nodes)}
        edge = {name: number for number, name in enumerate(predicates, len(nodes))}
        rows = sorted((node[a], edge[predicate], node[b]) for a, predicate, b in distinct)
        return cls([*nodes, *predicates], len(nodes), np.array(rows, np.int32).reshape(-1, 3))


def walk(graph: Graph, embedding: Embedding, seed: int) -> Walks:
    """From every entity, in random order. Repeats stay: in a tree they are all the training."""
    walker = _vectorised if embedding.walker == Walker.NUMPY else _with_pyrdf2vec
    return walker(graph, embedding.walks, embedding.walk_length, seed)


def require_walker(walker: Walker) -> None:
    if walker == Walker.PYRDF2VEC:
        try:
            import pyrdf2vec  # noqa: F401
        except ImportError as error:
            commands = command_for("pyrdf2vec"), pip_install("--no-deps", "pyrdf2vec==0.2.3")
            hint = "run: " + " && ".join(commands)
            raise InputError(f"pyRDF2Vec cannot be used: {error}", hint=hint) from error


@dataclass(frozen=True)
class Sentences:
    """Walks as words, made anew on each pass, since lists of strings are ten times the size."""

    graph: Graph
    walks: Walks

    def __iter__(self) -> Iterator[list[str]]:
        for row in self.walks:
            yield [self.graph.words[number] for number in row.tolist() if number != END]


def _vectorised(graph: Graph, count: int, length: int, seed: int) -> Walks:
    """All walks take each step together."""
    chance = np.random.default_rng(seed)
    first_edge = np.searchsorted(graph.edges[:, 0], np.arange(graph.entities + 1))
    degree = np.diff(first_edge)
    here = chance.permutation(np.repeat(np.arange(graph.entities), count))
    walks = np.full((len(here), 2 * length + 1), END, np.int32)
    walks[:, 0] = here
    going = np.arange(len(here))
    for step in range(length):
        can_go = degree[here] > 0
        going, here = going[can_go], here[can_go]
        chosen = first_edge[here] + (chance.random(len(here)) * degree[here]).astype(np.int64)
        walks[going, 2 * step + 1 : 2 * step + 3] = graph.edges[chosen, 1:]
        here = graph.edges[chosen, 2]
    return walks


def _with_pyrdf2vec(graph: Graph, count: int, length: int, seed: int) -> Walks:
    from pyrdf2vec.graphs import KG, Vertex
    from pyrdf2vec.samplers import UniformSampler
    from pyrdf2vec.walkers import RandomWalker

    chance = np.random.default_rng(seed)

    class Sampler(UniformSampler):  # type: ignore[misc]
        """pyRDF2Vec starts from its seed on every hop, so one seed would always choose alike."""

        def sample_hop(self, *arguments: Any) -> Any:
            self.random_state = int(chance.integers(2**32))
            return super().sample_hop(*arguments)

    class Knowledge(KG):  # type: ignore[misc]
        """Its own order is that of a set of strings, which differs from process to process."""

        def get_hops(self, *arguments: Any) -> Any:
            hops = super().get_hops(*arguments)
            return sorted(hops, key=lambda hop: (hop[0].name, hop[1].name))

    knowledge = Knowledge()
    vertices = [Vertex(str(number)) for number in range(graph.entities)]
    for vertex in vertices:
        knowledge.add_vertex(vertex)
    for subject, predicate, value in graph.edges.tolist():
        edge = Vertex(str(predicate), True, vertices[subject], vertices[value])
        knowledge.add_walk(vertices[subject], edge, vertices[value])
    walker = RandomWalker(length, count, Sampler())
    walker.sampler.fit(knowledge)
    found = {
        tuple(int(vertex.name) for vertex in path)
        for start in vertices
        for path in walker.extract_walks(knowledge, start)
    }
    walks = np.full((len(found), 2 * length + 1), END, np.int32)
    for row, path in zip(walks, sorted(found), strict=True):
        row[: len(path)] = path
    return chance.permutation(walks)
