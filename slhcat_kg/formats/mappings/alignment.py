"""The result of `align` or `match`, as values, triples and files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from collections.abc import Mapping as Map
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import IO, TYPE_CHECKING

from pyoxigraph import Triple

from slhcat_kg.formats.files import replacing
from slhcat_kg.formats.kinds import FileKind
from slhcat_kg.formats.mappings import owl
from slhcat_kg.formats.mappings.files import check_mapping_outputs, output_kind, write_mappings
from slhcat_kg.formats.ontologies.rdf_writer import to_rdflib, triples_in, write_turtle
from slhcat_kg.formats.tables.candidates import COLUMNS, candidate_rows
from slhcat_kg.formats.tables.writer import Rows, write_table
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.extras import pip_install
from slhcat_kg.model.labels import Label, best_label
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.prediction import Decision, Prediction, Status, mapped_in
from slhcat_kg.model.progress import stage
from slhcat_kg.model.verdicts import Unused
from slhcat_kg.model.vocabulary import iri_of

if TYPE_CHECKING:
    import pandas
    import rdflib

_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "object_id", "object_label"),
    *("confidence", "status", "reason"),
)
_OWL_TYPES = {
    "owl object property": iri_of("owl:ObjectProperty"),
    "owl data property": iri_of("owl:DatatypeProperty"),
}


@dataclass(frozen=True)
class Alignment:
    predictions: Sequence[Prediction]  # in the order of their IRIs
    target_labels: Map[str, Label]
    annotations: Sequence[tuple[str, str]]  # the header
    unused_verdicts: Sequence[Unused] = ()

    @cached_property
    def mapped(self) -> list[tuple[str, Decision]]:
        return mapped_in(self.predictions)

    @cached_property
    def mappings(self) -> list[Mapping]:
        return [decision.mapping_of(iri) for iri, decision in self.mapped]

    @cached_property
    def unmapped(self) -> dict[str, Status]:
        return {one.iri: one.status for one in self.predictions if not one.decision.target}

    @cached_property
    def labels(self) -> dict[str, Label]:
        """Of both ends of every mapping."""
        targets = sorted({decision.target or "" for _, decision in self.mapped})
        used = {iri: self.target_labels.get(iri) or best_label(iri, ()) for iri in targets}
        mapped = (one for one in self.predictions if one.decision.target)
        return used | {one.iri: Label(one.label, one.language) for one in mapped}

    def triples(self, skos: bool = False) -> Iterator[Triple]:
        return triples_in(self._statements(skos))

    def _statements(self, skos: bool) -> Iterator[str]:
        """With `skos`, the relations are SKOS's, and nothing is claimed to be a class."""
        yield from owl.header("mappings", self.annotations)
        for iri, label in self.labels.items():
            if iri not in self.property_types:
                yield owl.declaration(iri, label, is_class=not skos)
        yield from self.property_declarations(skos)
        yield from owl.statements(self.mapped, skos)

    @cached_property
    def property_types(self) -> dict[str, str]:
        """OWL DL wants both ends of a mapping to be object properties, or both data properties."""
        return {
            iri: _OWL_TYPES[dict(one.decision.slots)["subject_type"]]
            for one in self.predictions
            if one.is_of_property
            for iri in (one.iri, one.decision.target or "")
        }

    def property_declarations(self, skos: bool = False) -> Iterator[str]:
        for iri, kind in self.property_types.items():
            yield ("" if skos else owl.edge(iri, "a", kind))
            yield owl.declaration(iri, self.labels[iri], is_class=False)

    def rows(self, skos: bool = False) -> list[Mapping]:
        return [
            Mapping(
                mapping.subject,
                mapping.relation.in_skos if skos else mapping.relation.value,
                mapping.object,
                mapping.confidence,
                owl.justification(mapping.method).value,
                subject_label=self.labels[mapping.subject].text,
                object_label=self.labels[mapping.object].text,
                comment=f"method: {mapping.method}",
                slots=dict(decision.slots),
            )
            for mapping, (_, decision) in zip(self.mappings, self.mapped, strict=True)
        ]

    def to_graph(self, skos: bool = False) -> "rdflib.Graph":
        return to_rdflib(self.triples(skos))

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each mapping, and one for each class without a mapping."""
        rows = [
            (one.iri, one.label, *self._cells(decision), decision.status.value, decision.reason)
            for one in self.predictions
            for decision in (one.decision, *one.also)
        ]
        return _data_frame(rows, _COLUMNS)

    def candidates_to_pandas(self) -> "pandas.DataFrame":
        return _data_frame(candidate_rows(self.predictions, self.target_labels), COLUMNS)

    def _cells(self, decision: Decision) -> tuple[object, ...]:
        if decision.target is None:
            return None, None, None, None
        label = self.labels[decision.target].text
        return decision.relation.value, decision.target, label, decision.confidence

    def write(
        self,
        *names: str | PathLike[str],
        skos: bool = False,
        as_rdf: Callable[[], Iterable[str]] | None = None,
    ) -> None:
        """If one file fails, none changes. `as_rdf` gives RDF files other statements than these."""
        with self.writing([Path(name) for name in names], skos, as_rdf):
            pass

    @contextmanager
    def writing(
        self,
        paths: Sequence[Path],
        skos: bool,
        as_rdf: Callable[[], Iterable[str]] | None = None,
        tables: Map[Path, Rows] = MappingProxyType({}),
    ) -> Iterator[None]:
        """The files are complete before the block, and take their places if it succeeds."""
        check_mapping_outputs(paths)

        def fill(file: IO[bytes], path: Path) -> None:
            if output_kind(path) is FileKind.RDF:
                write_turtle(file, path, as_rdf() if as_rdf else self._statements(skos))
            else:
                # Without notes, an Alignment file would not say which cells are a model's.
                has_judge = any(one.status is Status.JUDGED for one in self.predictions)
                write_mappings(file, path, self.rows(skos), None, self._metadata(), has_judge)

        with replacing([*paths, *tables]) as write:
            with stage(f"Wrote {', '.join(map(str, paths))}") if paths else nullcontext():
                for path in paths:
                    write(path, partial(fill, path=path))
            for path, (columns, rows) in tables.items():
                write(path, partial(write_table, path=path, columns=columns, rows=rows))
            yield

    def _metadata(self) -> dict[str, str]:
        """The header in SSSOM's slots. What it has no slot for goes into the comment."""
        slots: dict[str, list[str]] = {}
        for curie, text in self.annotations:
            prefix, name = curie.split(":")
            slot, value = (name, text) if prefix == "sssom" else ("comment", f"{name} {text}")
            slots.setdefault(slot, []).append(value)
        return {slot: "; ".join(values) for slot, values in slots.items()}


def _data_frame(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError as error:
        raise InputError("pandas is not installed", hint=f"run: {pip_install('pandas')}") from error
    return pandas.DataFrame(rows, columns=list(columns))
