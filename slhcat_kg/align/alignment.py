"""The result of a run, as values, triples and files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import Triple

from slhcat_kg.align.case import Context
from slhcat_kg.align.relations import mappings_of
from slhcat_kg.formats import owl
from slhcat_kg.formats.rdf_writer import to_rdflib, write_rdf
from slhcat_kg.model.hierarchy import Label
from slhcat_kg.model.mapping import Mapping, Unmapped
from slhcat_kg.store.catalog import LoadedFile, Run

if TYPE_CHECKING:
    import rdflib


@dataclass(frozen=True)
class Alignment:
    mappings: Sequence[Mapping]  # in the order of their subjects' IRIs
    unmapped: dict[str, Unmapped]
    labels: dict[str, Label]  # of both ends of every mapping
    annotations: Sequence[tuple[str, str]]
    files: Sequence[LoadedFile]

    @classmethod
    def of(cls, context: Context, run: Run, files: Sequence[LoadedFile]) -> "Alignment":
        mappings = mappings_of(context)
        labels = {iri: context.target.labels[iri] for iri in sorted({m.object for m in mappings})}
        labels |= {mapping.subject: context.source.labels[mapping.subject] for mapping in mappings}
        unmapped = {
            case.iri: Unmapped(case.decision.method)
            for case in context.cases.values()
            if case.decision and not case.target
        }
        return cls(mappings, unmapped, labels, run.annotations, files)

    def triples(self) -> Iterator[Triple]:
        yield from owl.header("mappings", self.annotations)
        for iri, label in self.labels.items():
            yield from owl.declaration(iri, label)
        yield from owl.statements(self.mappings)

    def to_graph(self) -> "rdflib.Graph":
        return to_rdflib(self.triples())

    def write(self, *paths: str | PathLike[str]) -> None:
        write_rdf([Path(path) for path in paths], self.triples)
