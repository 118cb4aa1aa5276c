"""Making the triples that only users' queries read: the mappings' annotations, and the evidence.

They are twelve in thirteen of a result's triples, and a run leaves them out. The first query that
may need them makes a copy of the snapshot that has them. So no reader changes the catalog, or
takes the writer's lock.
"""

import hashlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

import portalocker
import pyoxigraph
from pyoxigraph import NamedNode

from slhcat_kg.formats.mappings import owl
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import stage
from slhcat_kg.store.catalog import GraphRecord, Snapshot
from slhcat_kg.store.evidence_graph import evidence_statements
from slhcat_kg.store.inputs.loading import add_statements
from slhcat_kg.store.predictions import PredictionsFile
from slhcat_kg.store.threads import load_in_parallel

_LOCK = "query.lock"
_FEW = 400_000  # classes, above which one load takes both cores and memory enough


class Completions:
    def __init__(self, store_folder: Path) -> None:
        self._folder = store_folder

    @cached_property
    def place(self) -> Path:
        """Where new copies go. Those of a read-only store last only as long as this object."""
        if os.access(self._folder, os.W_OK):
            return self._folder
        place = tempfile.mkdtemp(prefix="slhcat-kg-")
        weakref.finalize(self, shutil.rmtree, place, ignore_errors=True)
        return Path(place)

    def of(self, snapshot: Snapshot, graphs: Iterable[str]) -> Path | None:
        """The copy in which these graphs are whole, unless they are in the snapshot itself.

        The caller holds the read lock, so that no writer removes either meanwhile.
        """
        records = (snapshot.graphs[iri] for iri in graphs if iri in snapshot.graphs)
        files = sorted({record.predictions for record in records} - {""})
        if not files:
            return None
        name = snapshot.copy_prefix + hashlib.sha256(repr(files).encode()).hexdigest()[:8]
        if (self._folder / name).is_dir():
            return self._folder / name
        try:
            with (self.place / _LOCK).open("a") as lock:
                portalocker.lock(lock, portalocker.LOCK_EX)
                if not (self.place / name).is_dir():
                    with stage("Made the triples of the annotations and the evidence"):
                        self._make(snapshot, files, self.place / name)
        except OSError as error:
            problem = f"the triples for the query cannot be written: {error.strerror or error}"
            raise InputError(problem, path=self.place) from error
        return self.place / name

    def _make(self, snapshot: Snapshot, files: Sequence[str], path: Path) -> None:
        unfinished = path.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)  # what a killed query left
        database = self._copy(snapshot, unfinished)
        for name in files:
            records = [record for record in snapshot.graphs.values() if record.predictions == name]
            _complete(database, records, self._folder / name)
        database.flush()
        del database  # Oxigraph has no close()
        unfinished.rename(path)

    def _copy(self, snapshot: Snapshot, path: Path) -> pyoxigraph.Store:
        original = snapshot.open(self._folder)
        if self.place == self._folder or os.name != "posix":
            original.backup(str(path))
        else:  # hard links reach no other disk, and nobody else's files
            path.mkdir()
            for file in (self._folder / snapshot.folder).resolve().iterdir():
                (os.symlink if file.suffix == ".sst" else shutil.copyfile)(file, path / file.name)
        return pyoxigraph.Store(path)


def open_copy(path: Path) -> pyoxigraph.Store:
    try:
        return pyoxigraph.Store.read_only(str(path))
    except (RuntimeError, OSError) as error:
        hint = "delete this folder, and the next query makes it anew"
        raise InputError(f"the store is damaged: {error}", hint=hint, path=path) from error


def _complete(database: pyoxigraph.Store, records: Iterable[GraphRecord], path: Path) -> None:
    with PredictionsFile.opened(path) as file:
        predictions = file.all(with_reasons=True)
    content = {
        "mappings": owl.statements([mapping for one in predictions for mapping in one.mappings]),
        "evidence": evidence_statements(predictions),
    }
    jobs = [
        partial(add_statements, database, NamedNode(r.iri), content[r.iri.rpartition(":")[2]])
        for r in records
    ]
    for some in [jobs] if len(predictions) < _FEW else [[job] for job in jobs]:
        load_in_parallel(some)
