"""Releases as named graphs of the store, and the steps between them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from slhcat_kg.evolve.risk.neighbourhood import Neighbourhood
from slhcat_kg.evolve.risk.situation import LabelledStep, Outcome, Situation
from slhcat_kg.evolve.step import Step
from slhcat_kg.formats.series import Release
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import MappingSet
from slhcat_kg.model.progress import report_repairs, stage
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Forecasting
from slhcat_kg.model.verdicts import version_of
from slhcat_kg.store import Store
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs.loading import read_mappings, with_properties
from slhcat_kg.store.inputs.plan import Input, plan_ontology
from slhcat_kg.store.ontology.axioms import Axioms
from slhcat_kg.store.ontology.facts import read_ontology
from slhcat_kg.store.transaction import Writer


class Releases:
    """Each file is loaded and read once."""

    def __init__(
        self, writer: Writer, inputs: Mapping[Path, Input], reading: Reading, results: str
    ) -> None:
        self.publish = writer.publish
        self._reading = reading
        self._inputs = inputs
        earlier = [iri for iri in writer.catalog.graphs if results and iri.startswith(results)]
        self.draft = writer.draft_with(list(self._inputs.values()), reading, earlier)
        self.draft.keep_as_earlier_snapshot()
        for graph in dict.fromkeys(map(self.graph, inputs)):
            for file in self.draft.graphs[graph].files:
                report_repairs(file.name, file.encoded_iris, file.skipped_lines)
        self._ontologies: dict[str, Entities] = {}
        self._alignments: dict[Path, MappingSet] = {}

    @classmethod
    @contextmanager
    def opened(
        cls,
        store: Store,
        sources: Sequence[Path],
        targets: Sequence[Path],
        reading: Reading,
        results: str = "",
    ) -> Iterator["Releases"]:
        """`results` is the namespace of the graphs that the caller is going to write anew."""
        inputs = {path: plan_ontology(path, path in targets) for path in (*sources, *targets)}
        with store.writing() as writer:
            yield cls(writer, inputs, reading, results)

    def graph(self, path: Path) -> str:
        return self._inputs[path].graph

    def ontology(self, path: Path) -> Entities:
        [(_, checksum)] = self._inputs[path].files
        if checksum not in self._ontologies:
            self._ontologies[checksum] = read_ontology(self._graphs([path]), path)
        return self._ontologies[checksum]

    def axioms(self, paths: Sequence[Path]) -> Axioms:
        return Axioms.read(self._graphs(paths))

    def checksum(self, path: Path) -> str:
        return version_of(self.draft.graphs[self.graph(path)].files)

    def version(self, path: Path) -> str:
        """As the release names itself, or else by its checksum."""
        stated = (version for (version,) in self._graphs([path]).rows("hierarchy/versions"))
        return min(stated, key=len, default=self.checksum(path))

    def pair(self, release: Release) -> list[Entities]:
        return [self.ontology(release.source), self.ontology(release.target)]

    def alignment(self, release: Release) -> MappingSet:
        if (path := release.alignment) not in self._alignments:
            read = read_mappings(path, self._reading, self.pair(release))
            ontologies = self._graphs([release.source, release.target])
            self._alignments[path] = with_properties(read, ontologies)
            report_repairs(path.name, 0, self._alignments[path].skipped_lines)
        return self._alignments[path]

    def situation(self, old: Release, source: Path, target: Path, how: Forecasting) -> Situation:
        """After `old`, the new releases `source` and `target` arrive."""
        sides = [self._versions(old.source, source), self._versions(old.target, target)]
        step = Step.of(sides[0], sides[1], self.alignment(old))
        return Situation(step, Neighbourhood(step, how.radius, how.links))

    def labelled_steps(self, series: Sequence[Release], how: Forecasting) -> Iterator[LabelledStep]:
        for old, new in pairwise(series):
            with stage(f"Labelled the changes from {old.name} to {new.name}"):
                situation = self.situation(old, new.source, new.target, how)
                outcome = Outcome.of(situation, situation.step.mappings_in(self.alignment(new)))
            yield situation, outcome

    def _graphs(self, paths: Sequence[Path]) -> Graphs:
        return Graphs(self.draft.database, list(dict.fromkeys(map(self.graph, paths))))

    def _versions(self, old: Path, new: Path) -> tuple[Entities, Entities]:
        before, after = self.ontology(old), self.ontology(new)
        if not any(iri in after for iri in before):
            problem = f"has no class or property in common with {old}"
            hint = (
                "are they releases of one ontology? "
                f"One has IRIs such as {next(iter(before))}, the other {next(iter(after))}"
            )
            raise InputError(problem, hint=hint, path=new)
        return before, after
