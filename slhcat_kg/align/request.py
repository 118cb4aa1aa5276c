"""The inputs and options of one alignment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from slhcat_kg.formats.ontologies.imports import with_imports
from slhcat_kg.model import bundled
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Settings
from slhcat_kg.ranking.judge import Judge
from slhcat_kg.store import Store
from slhcat_kg.store.catalog import Catalog, Invocation, Run
from slhcat_kg.store.inputs.plan import Input, one_or_many, plan_inputs, plan_ontology
from slhcat_kg.store.reader import find_graphs


@dataclass(frozen=True)
class Request:
    files: Sequence[Path] = ()
    graphs: Sequence[str] = ()  # sources that are in the store
    target: Path | tuple[Path, ...] | str = bundled.DBPEDIA  # files, or a graph in the store
    decisions: Path | None = None
    settings: Settings = field(default_factory=Settings)
    base: str = Reading.base
    skip_bad_lines: bool = False
    skos: bool = False
    judge: Judge | None = None
    store: Store | None = None  # it may know the files under other names

    @property
    def reading(self) -> Reading:
        return Reading(self.skip_bad_lines, base=self.base)

    def option_files(self) -> dict[str, Path | None]:
        settings = self.settings
        return {"decisions": self.decisions, "lexicon": settings.lexicon, "labels": settings.labels}

    def paths(self) -> list[Path]:
        options = filter(None, self.option_files().values())
        return [*with_imports([*self.files, *self._target_files]), *options]

    @property
    def _target_files(self) -> list[Path]:
        return [] if isinstance(self.target, str) else one_or_many(self.target)

    @cached_property
    def inputs(self) -> list[Input]:
        """The target comes first, if it is a file."""
        targets = [plan_ontology(self._target_files, is_target=True)] if self._target_files else []
        inputs = [*targets, *plan_inputs(self.files)]
        return self.store.known(inputs) if self.store else inputs

    def run_in(self, store: Path, catalog: Catalog) -> Run:
        graphs = [given.graph for given in self.inputs]
        target = self.target if isinstance(self.target, str) else graphs.pop(0)
        graphs += [iri for name in self.graphs for iri in find_graphs(catalog, name)]
        models = {"encoder": self.settings.encoder, "model": self.settings.training.model}
        paths = {key: path for given in self.inputs for key, path in given.places().items()}
        paths |= {option: Path(name) for option, name in models.items() if Path(name).is_dir()}
        invocation = Invocation.of(store, paths | self.option_files(), self.reading, self.skos)
        return Run(graphs, target, invocation=invocation)

    def stored_in(self, run: Run) -> list[str]:
        """The run's graphs that no file of this request fills."""
        from_files = {given.graph for given in self.inputs}
        return [iri for iri in (*run.sources, run.target) if iri not in from_files]

    def contents(self, run: Run, catalog: Catalog) -> list[object]:
        """Of the target, and then of each source."""
        contents = {given.graph: given.content(self.reading) for given in self.inputs}
        return [contents.get(i) or catalog.graphs[i].revision for i in (run.target, *run.sources)]
