"""The latest run as one ontology to browse: both hierarchies, and the mappings between them."""

from collections.abc import Iterator, Sequence
from collections.abc import Mapping as Map
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from slhcat_kg.align.types import member_types
from slhcat_kg.formats.kinds import FileKind
from slhcat_kg.formats.mappings import owl
from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.formats.mappings.files import check_mapping_outputs, output_kind
from slhcat_kg.formats.ontologies.rdf_writer import to_rdflib, triples_in
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.garbage import collecting_rarely
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.progress import stage
from slhcat_kg.model.structure import Edge
from slhcat_kg.model.vocabulary import iri_of
from slhcat_kg.store import Store
from slhcat_kg.store.inputs.origins import Origins
from slhcat_kg.store.inputs.plan import FileName, one_or_many
from slhcat_kg.store.reader import Reader
from slhcat_kg.store.results import stored_predictions

if TYPE_CHECKING:
    import rdflib

_UNDER, _BROADER = "rdfs:subClassOf", "skos:broader"
_INDIVIDUAL = iri_of("owl:NamedIndividual")


@collecting_rarely()
def export(
    out: FileName | Sequence[FileName],
    *,
    store: Store | None = None,
    types: bool = False,
    skos: bool = False,
) -> None:
    """`types` adds each member with its classes. SSSOM and Alignment files hold only mappings."""
    store, paths = store or Store(), [Path(path) for path in one_or_many(out)]
    check_mapping_outputs(paths)
    Origins(store, store.catalog()).protect_latest_run(paths)
    if types and not any(output_kind(path) is FileKind.RDF for path in paths):
        raise InputError("only an RDF file can hold types", hint="add --out FILE.ttl")
    with store.reading() as reader:
        content = _Export.read(reader)
        as_rdf = partial(content.statements, types, skos)
        content.alignment.write(*paths, skos=skos, as_rdf=as_rdf)


def export_graph(*, store: Store | None = None, types: bool = False) -> "rdflib.Graph":
    with (store or Store()).reading() as reader:
        return to_rdflib(triples_in(_Export.read(reader).statements(types)))


def subsumptions(source: Ontology, target: Ontology, mappings: Sequence[Mapping]) -> set[Edge]:
    """The source's edges that agree with the mappings of both ends and close no cycle."""
    by_subject = {m.subject: m for m in mappings if m.relation is not Relation.CLOSE}

    def agrees(child: Mapping, parent: Mapping | None) -> bool:
        if parent is None or not target.is_under(child.object, parent.object):
            return False
        # Above an equivalent class, any other would come to lie above the target class itself.
        return child.relation is Relation.SUBCLASS or parent.relation is Relation.EQUIVALENT

    agreeing = {
        iri: [p for p in source.parents.get(iri, ()) if agrees(mapping, by_subject.get(p))]
        for iri, mapping in by_subject.items()
    }
    return _without_cycles(agreeing)


def _without_cycles(parents: Map[str, Sequence[str]]) -> set[Edge]:
    """Depth first, leaving out each edge that leads back to the path. Chains may be very deep."""
    kept, seen = set(), set()
    for start in parents:
        if start in seen:
            continue
        seen.add(start)
        path = {start: iter(parents[start])}
        while path:
            child = next(reversed(path))
            parent = next(path[child], None)
            if parent is None:
                path.popitem()
            elif parent not in path:
                kept.add((child, parent))
                if parent not in seen:
                    seen.add(parent)
                    path[parent] = iter(parents[parent])
    return kept


@dataclass(frozen=True)
class _Export:
    source: Ontology
    target: Ontology
    alignment: Alignment

    @classmethod
    def read(cls, reader: Reader) -> "_Export":
        with stage("Read the latest run"), stored_predictions(reader) as stored:
            source, target = reader.ontology("source"), reader.ontology("target")
            alignment = Alignment(stored.all(), target.labels, reader.latest_run().annotations)
            return cls(source.beside(target), target.in_use, alignment)

    def statements(self, types: bool, skos: bool = False) -> Iterator[str]:
        mappings, links = self.alignment.mappings, self.source.links_to(self.target)
        yield from owl.header("export", self.alignment.annotations)
        for iri, label in self.target.labels.items():
            yield owl.declaration(iri, label)
            yield from (
                owl.edge(iri, _UNDER, parent) for parent in self.target.parents.get(iri, ())
            )
        objects = {m.object for m in mappings} - self.alignment.property_types.keys()
        for iri in sorted(objects - self.target.labels.keys()):
            yield owl.declaration(iri, self.alignment.labels[iri])
        yield from self.alignment.property_declarations()
        for group in self.target.exclusions:
            yield from owl.disjointness([iri for iri in group if iri in self.target])

        kept = subsumptions(self.source, self.target, mappings)
        for iri, label in self.source.labels.items():
            yield owl.declaration(iri, label)
            for parent in self.source.parents.get(iri, ()):
                yield owl.edge(iri, _UNDER if (iri, parent) in kept else _BROADER, parent)
            yield from (owl.edge(iri, _BROADER, link) for link in links.get(iri, ()))
        yield from owl.statements(self.alignment.mapped, skos)
        members = member_types(self.source, self.target, mappings)
        for member, classes in members if types else ():
            yield from (owl.edge(member, "a", iri) for iri in (_INDIVIDUAL, *classes))
