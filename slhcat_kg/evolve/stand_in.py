"""What an alignment itself says of the side whose ontology was not given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from slhcat_kg.model.entity import Entities, entities_of
from slhcat_kg.model.iris import vocabulary_of
from slhcat_kg.model.mapping import Mapping, MappingSet
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.row_ruling import located
from slhcat_kg.model.vocabulary import CLASS, LABEL, TYPE, term
from slhcat_kg.store.graphs import in_memory
from slhcat_kg.store.ontology.facts import ontology_in

Fact = tuple[NamedNode, NamedNode, NamedNode | Literal]


class StandIn(Ontology):
    def __init__(self, triples: Sequence[Fact]) -> None:
        super().__init__(ontology_in(in_memory(triples)).facts)
        self.triples = triples

    @cached_property
    def entities(self) -> Entities:
        """Unlike a file it may have none, as where all that is mapped is text."""
        return entities_of(self)


def other_ends(alignment: MappingSet, releases: Sequence[Entities], side: str) -> list[Fact]:
    """What is mapped to the entities of `releases`, with its labels. `side` is the missing one."""
    known = {iri: entity for release in releases for iri, entity in release.items()}
    labels: dict[str, str] = {}
    properties = set()
    for row in _facing(alignment, known, side):
        is_name = row.subject_label not in (row.subject, *(row.spelling or ()))  # and not its id
        labels[row.subject] = labels.get(row.subject) or row.subject_label * is_name
        if row.object in known and known[row.object].is_property:
            properties.add(row.subject)
    triples: list[Fact] = []
    for iri, label in sorted(labels.items()):
        node = NamedNode(iri)
        triples.append((node, TYPE, term("rdf:Property") if iri in properties else CLASS))
        triples += [(node, LABEL, Literal(label))] * bool(label)
    return triples


def _facing(alignment: MappingSet, known: Entities, side: str) -> Iterator[Mapping]:
    """The rows that lead from outside into the known ontology, written in that direction.

    It may have lost an end long ago, and may import the other side's terms. Where that leaves a
    row's direction in doubt, it is that of most rows.
    """
    described = {iri for iri, entity in known.items() if entity.labels or entity.parents} or known
    sizes = Counter(map(vocabulary_of, described))

    def size(iri: str) -> int:
        return sizes[vocabulary_of(iri)]

    def direction(row: Mapping) -> int:
        """Positive if the object is the ontology's own end, and negative if the subject is."""
        one, other = row.subject, row.object
        by_size = (size(other) > size(one)) - (size(other) < size(one))
        return by_size + (other in described) - (one in described)

    rows = [located(row, known.__contains__) for row in alignment.rows]
    usual = sum(map(direction, rows)) or (1 if side == "source" else -1)
    for written in rows:
        row = written if (direction(written) or usual) > 0 else written.turned_round()
        is_within = row.subject in described and size(row.subject) >= size(row.object)
        is_ours = row.object in known or size(row.object)
        if is_ours and not is_within:
            yield row
