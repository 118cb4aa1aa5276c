"""The holder of a store's write lock: loading what has changed, resuming, and publishing."""

import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyoxigraph import NamedNode

from slhcat_kg.formats.ontologies.rdf_reader import read_rdf
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log, stage
from slhcat_kg.model.reading import LoadedFile, Reading
from slhcat_kg.store.catalog import Catalog, Comparison, Run, Snapshot
from slhcat_kg.store.draft import Draft
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs.loading import load_file
from slhcat_kg.store.inputs.plan import Input, reader_version
from slhcat_kg.store.patch import Patch
from slhcat_kg.store.threads import load_in_parallel

_WORTH_SAVING = 10_000  # triples; fewer are loaded again at once


class Writer:
    def __init__(self, catalog_path: Path, cache: Path) -> None:
        self._catalog_path, self._folder = catalog_path, catalog_path.parent
        self._checkpoint_path = cache / "loaded.json"
        self.catalog = Catalog.read(catalog_path) if catalog_path.is_file() else Catalog()
        self._draft: Draft | None = None
        self._saved: Snapshot | None = None
        self._patches: list[Patch] = []

    def checkpoints(self) -> list[Snapshot]:
        """What a run had loaded when it was stopped, unless that is damaged."""
        with suppress(OSError, InputError):
            snapshots = Catalog.read(self._checkpoint_path).snapshots
            return [snapshot for snapshot in snapshots if snapshot.open(self._folder) is not None]
        return []

    def holds(self, inputs: Sequence[Input], reading: Reading) -> bool:
        graphs = self.catalog.graphs
        return all(given.is_loaded_as(graphs.get(given.graph), reading) for given in inputs)

    def revision_of(self, graphs: Collection[str]) -> str | None:
        """The one that they all have."""
        records = [self.catalog.graphs.get(iri) for iri in graphs]
        revisions = {record.revision if record else None for record in records}
        return revisions.pop() if len(revisions) == 1 else None

    def draft_with(
        self, inputs: Sequence[Input], reading: Reading, without: Collection[str] = ()
    ) -> Draft:
        """Start a draft that holds the present content of `inputs`, loading only what changed."""
        inputs = list({given.graph: given for given in reversed(inputs)}.values())[::-1]
        snapshots = [*self.checkpoints(), *self.catalog.snapshots]
        graphs = {iri: record for iri, record in self.catalog.graphs.items() if iri not in without}
        patched, missing = [], []
        for given in inputs:
            records = (snapshot.graphs.get(given.graph) for snapshot in reversed(snapshots))
            if record := next((r for r in records if given.is_loaded_as(r, reading)), None):
                graphs[given.graph] = record
            elif found := self._patch_for(given, reading):
                patched.append((given, *found))
            else:
                graphs.pop(given.graph, None)
                missing.append(given)

        self._draft = draft = Draft(self._folder, snapshots, graphs)
        self._patches = [patch for _, patch, _ in patched]
        for given, patch, file in patched:
            with stage(f"Updated {file.name}"):
                draft.settle()
                patch.apply(draft.database)
                draft.record(given.graph, [file])
            self._save_progress(draft, [given])
        small = sorted(filter(Input.is_small, missing), key=Input.size, reverse=True)
        load_in_parallel(partial(_load, draft, given, reading) for given in small)
        self._save_progress(draft, small)
        # The largest comes last, so that no load waits for its compaction.
        large = sorted(filter(Input.is_rdf, missing), key=Input.size)
        for given in [*large, *missing]:
            if given.graph not in draft.graphs:
                _load(draft, given, reading)
                self._save_progress(draft, [given])
        for given in inputs:
            for (imported,) in Graphs(draft.database, [given.graph]).rows("hierarchy/imports"):
                log.warning("%s imports %s, which is not read", given.files[0][0].name, imported)
        return draft

    def draft_without(self, left_out: Collection[str]) -> Draft:
        """The draft, or another if it has these graphs. Nothing may have been written to that."""
        assert self._draft is not None
        graphs = {iri: record for iri, record in self._draft.graphs.items() if iri not in left_out}
        if graphs != self._draft.graphs:
            assert not self._draft.is_written
            self._draft.close()
            self._draft = Draft(self._folder, self.catalog.snapshots, graphs)
        return self._draft

    def draft_to_amend(self) -> Draft | None:
        """A draft that has the published results too, unless files would be loaded anew for it."""
        assert self._draft is not None
        if self._draft.graphs == self.catalog.graphs:
            self._draft.earlier = list(self.catalog.snapshots[:-1])
            return self._draft
        published, patched = self.catalog.graphs, {patch.graph.value for patch in self._patches}
        if any(r != published.get(i) for i, r in self._draft.graphs.items() if i not in patched):
            return None
        without = self._draft.snapshot()
        self._draft.close()
        self._draft = draft = Draft(self._folder, self.catalog.snapshots, published)
        for patch in self._patches:
            patch.apply(draft.database)
        draft.graphs |= without.graphs
        draft.earlier = [without]
        return draft

    def publish(self, result: Run | Comparison | None = None) -> None:
        assert self._draft is not None
        self._draft.settle()
        catalog = self.catalog.after(result)
        if self._draft.is_written or self._draft.graphs != catalog.graphs:
            catalog = replace(catalog, snapshots=[*self._draft.earlier, self._draft.snapshot()])
        catalog.write(self._catalog_path)
        self._checkpoint_path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._draft is not None:
            self._draft.close()

    def _patch_for(self, given: Input, reading: Reading) -> tuple[Patch, LoadedFile] | None:
        record, (path, sha256) = self.catalog.graphs.get(given.graph), given.files[0]
        is_one_rdf_file = len(given.files) == 1 and given.is_rdf()
        if not is_one_rdf_file or record is None or record.triples < _WORTH_SAVING:
            return None
        with stage(f"Compared {path.name} with the store"):
            compare = partial(Patch.between, self.catalog.snapshots[-1].open(self._folder), record)
            patch, repairs = read_rdf(path, compare, skip_bad_lines=reading.skip_bad_lines)
        return (patch, repairs.of_file(path.name, sha256)) if patch else None

    def _save_progress(self, draft: Draft, loaded: Sequence[Input]) -> None:
        if sum(draft.graphs[given.graph].triples for given in loaded) >= _WORTH_SAVING:
            draft.snapshot_in_background(self._keep_checkpoint)

    def _keep_checkpoint(self, snapshot: Snapshot) -> None:
        self._checkpoint_path.parent.mkdir(exist_ok=True)
        Catalog([snapshot]).write(self._checkpoint_path)
        superseded, self._saved = self._saved, snapshot
        if superseded:  # it holds on to the files that compaction has replaced since
            shutil.rmtree(self._folder / superseded.folder)


def _load(draft: Draft, given: Input, reading: Reading) -> None:
    files: list[LoadedFile] = []
    draft.settle()
    with stage(f"Loaded {', '.join(path.name for path, _ in given.files)}"):
        for path, sha256 in given.files:
            base = given.base_of(path, reading)
            options = replace(reading, base=base or reading.base)
            repairs = load_file(draft.database, path, NamedNode(given.graph), options)
            file = repairs.of_file(path.name, sha256, base)
            files.append(replace(file, reader_version=reader_version(path)))
        draft.record(given.graph, files)
