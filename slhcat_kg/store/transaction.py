"""One command's work on a store: load the inputs, add results, and publish all of it or nothing."""

import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from pyoxigraph import NamedNode

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.progress import log, report_repairs, stage
from slhcat_kg.model.reading import LoadedFile, Reading
from slhcat_kg.store.cache import Cache
from slhcat_kg.store.catalog import (
    ENRICHMENT_ROLES,
    Catalog,
    Comparison,
    GraphRecord,
    Run,
    Snapshot,
    run_of,
)
from slhcat_kg.store.draft import Draft
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs.loading import load_file
from slhcat_kg.store.inputs.moves import place_of
from slhcat_kg.store.inputs.plan import Input, reader_version
from slhcat_kg.store.ontology.facts import ontology_in
from slhcat_kg.store.threads import load_in_parallel

PREDICTIONS_PREFIX = "predictions-"
_WORTH_SAVING = 10_000  # triples; fewer are loaded again at once


class Transaction:
    """An input is loaded when it is first needed, unless the store has it as it is now."""

    def __init__(
        self, catalog_path: Path, cache_folder: Path, inputs: Sequence[Input], reading: Reading
    ) -> None:
        self._catalog_path, self._folder = catalog_path, catalog_path.parent
        self._checkpoint_path = cache_folder / "loaded.json"
        self._inputs = {given.graph: given for given in reversed(inputs)}  # the first one counts
        self._reading = reading
        self._replaced: set[str] = set()
        self._reported: set[str] = set()
        self._ontologies: dict[tuple[str, ...], Ontology] = {}
        self._saved: Snapshot | None = None
        self._has_results = self._drops = False
        self.catalog = Catalog.read(catalog_path)
        self.cache = Cache(cache_folder / "results")

    def replace(self, graphs: Iterable[str], unless_at: str | None = None) -> bool:
        """Leave out these graphs, to add them anew, unless they all have that revision already.

        It must come before all else. Returns whether they are to be added.
        """
        assert "_draft" not in vars(self)
        records = {iri: self.catalog.graphs.get(iri) for iri in graphs}
        if all(
            record and record.revision == unless_at and (self._folder / record.predictions).exists()
            for record in records.values()
        ):
            return False
        self._replaced.update(records)
        # What `enrich` made of a run's mappings goes with them.
        self._replaced.update(
            run_of(iri) + role for iri in records if run_of(iri) for role in ENRICHMENT_ROLES
        )
        return True

    def drop(self, graphs: Sequence[str]) -> None:
        """Like `replace`, for graphs that are not added again."""
        self.replace(graphs)
        self.catalog, self._drops = self.catalog.without(graphs), True

    def graphs(self, *iris: str) -> Graphs:
        self._load([self._inputs[iri] for iri in dict.fromkeys(iris) if iri in self._inputs])
        return Graphs(self._draft.database, list(dict.fromkeys(iris)))

    def ontology(self, *iris: str) -> Ontology:
        if iris not in self._ontologies:
            files = [path for i in iris if i in self._inputs for path, _ in self._inputs[i].files]
            path = files[0] if len(files) == 1 else None
            self._ontologies[iris] = ontology_in(self.graphs(*iris), path)
        return self._ontologies[iris]

    def record(self, iri: str) -> GraphRecord:
        self.graphs(iri)
        return self._draft.graphs[iri]

    def load_all(self) -> None:
        self.graphs(*reversed(self._inputs))

    def add(
        self,
        results: Mapping[str, Iterable[str]],
        revision: str = "",
        follows_results: bool = False,
    ) -> None:
        """Statements in Turtle, by their graph. They may follow from the results of a run."""
        self.load_all()
        if not self._has_results:  # so that a rerun can replace them without deleting
            self._draft.keep_as_earlier_snapshot(also_oldest=follows_results)
            self._has_results = True
        jobs = [partial(self._draft.add, iri, results[iri], revision) for iri in results]
        # A run's own results are already written beside its predictions.
        for some in [jobs] if follows_results else [[job] for job in jobs]:
            load_in_parallel(some)

    @contextmanager
    def adding_predictions(self, graphs: Iterable[str]) -> Iterator[Path]:
        """The block adds these graphs, and writes the file that holds the rest of them."""
        name = f"{PREDICTIONS_PREFIX}{uuid.uuid4().hex[:12]}.sqlite"
        yield self._folder / name
        for iri in graphs:
            self._draft.graphs[iri] = replace(self._draft.graphs[iri], predictions=name)

    def publish(self, result: Run | Comparison | None = None) -> None:
        self.load_all()
        draft, catalog = self._draft, self.catalog.after(result)
        named = (given for given in self._inputs.values() if given.graph.startswith("file:"))
        places = {given.graph: place_of(given.files[0][0], self._folder) for given in named}
        catalog = replace(catalog, places=catalog.places | places)
        draft.wait_for_snapshot()
        if draft.is_written or draft.graphs != catalog.graphs:
            catalog = replace(catalog, snapshots=[*draft.earlier, draft.snapshot()])
        catalog.write(self._catalog_path)
        self._checkpoint_path.unlink(missing_ok=True)

    def close(self) -> None:
        self._ontologies.clear()
        if "_draft" in vars(self):
            self._draft.close()

    def checkpoints(self) -> list[Snapshot]:
        """What a run had loaded when it was stopped, unless that is damaged."""
        with suppress(OSError, InputError):
            snapshots = Catalog.read(self._checkpoint_path).snapshots
            return [snapshot for snapshot in snapshots if snapshot.open(self._folder) is not None]
        return []

    @cached_property
    def _draft(self) -> Draft:
        snapshots = [*self.checkpoints(), *self.catalog.snapshots]
        left_out = {*self._replaced, *self._inputs}
        graphs = {iri: record for iri, record in self.catalog.graphs.items() if iri not in left_out}
        for iri, given in self._inputs.items():
            records = (snapshot.graphs.get(iri) for snapshot in reversed(snapshots))
            if record := next((r for r in records if given.is_loaded_as(r, self._reading)), None):
                graphs[iri] = record
        return Draft(self._folder, snapshots, graphs, self._drops)

    def _load(self, inputs: Sequence[Input]) -> None:
        missing = [given for given in inputs if given.graph not in self._draft.graphs]
        small = sorted(filter(Input.is_small, missing), key=Input.size, reverse=True)
        load_in_parallel(partial(self._load_one, given) for given in small)
        self._save_progress(small)
        # The largest comes last, so that no load waits for its compaction.
        for given in [*sorted(filter(Input.is_rdf, missing), key=Input.size), *missing]:
            if given.graph not in self._draft.graphs:
                self._load_one(given)
                self._save_progress([given])
        for given in inputs:
            if given.graph not in self._reported:
                self._reported.add(given.graph)
                self._report(given)

    def _load_one(self, given: Input) -> None:
        files: list[LoadedFile] = []
        self._draft.wait_for_snapshot()
        with stage(f"Loaded {', '.join(path.name for path, _ in given.files)}"):
            for path, sha256 in given.files:
                base = given.base_of(path, self._reading)
                reading = replace(self._reading, base=base or self._reading.base)
                repairs = load_file(self._draft.database, path, NamedNode(given.graph), reading)
                mended = len(repairs.encoded_iris), repairs.skipped_lines
                files.append(LoadedFile(path.name, sha256, *mended, base, reader_version(path)))
            self._draft.record(given.graph, files)

    def _report(self, given: Input) -> None:
        for file in self._draft.graphs[given.graph].files:
            report_repairs(file.name, file.encoded_iris, file.skipped_lines)
        for (imported,) in Graphs(self._draft.database, [given.graph]).rows("ontology/imports"):
            if imported not in given.imports:
                log.warning("%s imports %s, which is not read", given.files[0][0].name, imported)

    def _save_progress(self, loaded: Sequence[Input]) -> None:
        if sum(self._draft.graphs[given.graph].triples for given in loaded) >= _WORTH_SAVING:
            self._draft.snapshot_in_background(self._keep_checkpoint)

    def _keep_checkpoint(self, snapshot: Snapshot) -> None:
        self._checkpoint_path.parent.mkdir(exist_ok=True)
        Catalog([snapshot]).write(self._checkpoint_path)
        superseded, self._saved = self._saved, snapshot
        if superseded:  # it holds on to the files that compaction has replaced since
            shutil.rmtree(self._folder / superseded.folder)
