"""Changes to a store, made on a copy and published in one step.

Oxigraph deletes about eight times more slowly than it loads, but copies a database at once, with
hard links. So a store keeps two snapshots: the current one, and one from before the last graphs
were added. Replacing those graphs, as every rerun does, deletes nothing.
"""

import uuid
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pyoxigraph
from pyoxigraph import NamedNode, Triple

from slhcat_kg.model.progress import log, stage
from slhcat_kg.model.reading import LoadedFile, Reading
from slhcat_kg.store.catalog import Catalog, Comparison, GraphRecord, Run, Snapshot
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs import Input
from slhcat_kg.store.loading import add_triples, load_file

SNAPSHOT_PREFIX = "snapshot-"
_DELETE_COST = 8  # of a triple, where copying one costs 1


class Draft:
    """The store's current content, less the graphs in `without`. Nobody else sees it yet."""

    def __init__(self, folder: Path, catalog: Catalog, without: Collection[str]) -> None:
        self._folder = folder
        self._catalog = catalog
        self.graphs = {iri: g for iri, g in catalog.graphs.items() if iri not in without}
        start = min([Snapshot("", {}), *catalog.snapshots], key=self._cost_from)
        path = folder / self._new_name()
        if start.folder:
            self._open(start).backup(str(path))
        self.database = pyoxigraph.Store(path)
        for record in self._surplus(start):
            self.database.remove_graph(NamedNode(record.iri))
        for record in self._lacking(start):
            current = self._open(catalog.snapshots[-1])
            self.database.bulk_extend(
                current.quads_for_pattern(None, None, None, NamedNode(record.iri))
            )
        self._earlier = [s for s in catalog.snapshots if not self._surplus(s)][-1:]

    def load(self, inputs: Sequence[Input], reading: Reading) -> None:
        """Add the inputs whose graphs are not there."""
        for given in inputs:
            if given.graph not in self.graphs:
                self._load(given, reading)
            for (imported,) in Graphs(self.database, [given.graph]).rows("hierarchy/imports"):
                log.warning("%s imports %s, which is not read", given.files[0][0].name, imported)

    def add(self, graph: str, triples: Iterable[Triple]) -> None:
        add_triples(self.database, NamedNode(graph), triples)
        self.graphs[graph] = self._record(graph, [])

    def keep_as_earlier_snapshot(self) -> None:
        """What is added after this call will be cheap to replace."""
        self._earlier = [self._snapshot()]

    def workspace(self) -> pyoxigraph.Store:
        """A copy to write working graphs into, which is thrown away with the draft."""
        return pyoxigraph.Store(self._folder / self._snapshot().folder)

    def finish(self, result: Run | Comparison | None = None) -> Catalog:
        """The catalog that publishes this draft."""
        snapshots = [*self._earlier, self._snapshot()]
        return replace(self._catalog.after(result), snapshots=snapshots)

    def close(self) -> None:
        del self.database  # Oxigraph has no close()

    def _load(self, given: Input, reading: Reading) -> None:
        node = NamedNode(given.graph)
        files = []
        for path, sha256 in given.files:
            base = given.base_of(path, reading)
            with stage(f"Loaded {path.name}"):
                repairs = load_file(
                    self.database, path, node, replace(reading, base=base or reading.base)
                )
            encoded = len(repairs.encoded_iris)
            files.append(LoadedFile(path.name, sha256, encoded, repairs.skipped_lines, base))
        self.graphs[given.graph] = self._record(given.graph, files)

    def _snapshot(self) -> Snapshot:
        name = self._new_name()
        self.database.flush()
        self.database.backup(str(self._folder / name))
        return Snapshot(name, dict(self.graphs))

    def _record(self, graph: str, files: list[LoadedFile]) -> GraphRecord:
        [[count]] = Graphs(self.database, [graph]).rows("hierarchy/size")
        return GraphRecord(graph, uuid.uuid4().hex, int(count), files)

    def _cost_from(self, start: Snapshot) -> int:
        deleted = sum(record.triples for record in self._surplus(start))
        return _DELETE_COST * deleted + sum(record.triples for record in self._lacking(start))

    def _surplus(self, start: Snapshot) -> list[GraphRecord]:
        return [record for iri, record in start.graphs.items() if self.graphs.get(iri) != record]

    def _lacking(self, start: Snapshot) -> list[GraphRecord]:
        return [record for iri, record in self.graphs.items() if start.graphs.get(iri) != record]

    def _open(self, snapshot: Snapshot) -> pyoxigraph.Store:
        return pyoxigraph.Store.read_only(str(self._folder / snapshot.folder))

    @staticmethod
    def _new_name() -> str:
        return SNAPSHOT_PREFIX + uuid.uuid4().hex[:12]
