"""The files behind a store's graphs and its latest run, though they were moved or edited since."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.files import checksum
from slhcat_kg.formats.own_files import is_result
from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.reading import BEFORE_CHECKSUM
from slhcat_kg.store.catalog import Catalog, Invocation
from slhcat_kg.store.inputs.moves import path_of
from slhcat_kg.store.inputs.plan import BUNDLED, place_key
from slhcat_kg.store.store import Store


class Origin(NamedTuple):
    """An input as it was read."""

    path: Path  # only its name, where the place is not on record
    sha256: str


@dataclass(frozen=True)
class Origins:
    store: Store
    catalog: Catalog

    def of_graph(self, iri: str) -> list[Origin]:
        """The files that were named for it. A graph that `load` gave a name has none."""
        files, places = self.catalog.graphs[iri].files, self._invocation.paths
        if files and iri.startswith(BUNDLED):
            return [Origin(ONTOLOGIES / files[0].name, files[0].sha256)]
        if iri.startswith("file:"):
            places = {iri: str(path_of(iri))} | places
        elif place_key(iri, 1) not in places:
            return []
        keyed = ((place_key(iri, number), file) for number, file in enumerate(files))
        return [Origin(Path(places[key]), file.sha256) for key, file in keyed if key in places]

    def of_option(self, option: str) -> Origin | None:
        """The latest run's decisions, lexicon or labels."""
        run = self.catalog.latest_run
        if run is None:
            return None
        recorded = run.settings | {"decisions": dict(run.annotations).get("slhcat:decisionsFile")}
        name, _, sha256 = (recorded.get(option) or "").rpartition(BEFORE_CHECKSUM)
        return Origin(Path(self._invocation.paths.get(option, name)), sha256) if name else None

    def folder_of(self, option: str) -> Path | None:
        """Of the latest run's encoder or model, if that was no name on the hub."""
        if (path := self._invocation.paths.get(option)) is None:
            return None
        return next(filter(Path.is_dir, self._places(Path(path))), Path(path))

    def find(self, origin: Origin) -> Path | None:
        """Where the file is now. A namesake of other content counts only if its folder is gone."""
        path = origin.path
        if path.parent == ONTOLOGIES:
            return path
        if path.is_absolute() and (found := next(filter(Path.is_file, self._places(path)), None)):
            return found
        namesakes = list(filter(Path.is_file, self._near(path)))
        same = [other for other in namesakes if checksum(other) == origin.sha256]
        is_moved = not (path.is_absolute() and path.parent.is_dir())
        edited = [other for other in namesakes if is_moved and not is_result(other)]
        return next(iter(same + edited), None)

    def protect(
        self, outputs: Iterable[Path], graphs: Sequence[str], options: Sequence[str] = ()
    ) -> None:
        """Fail if an output is a file of these graphs and options."""
        origins = [origin for iri in graphs for origin in self.of_graph(iri)]
        origins += filter(None, map(self.of_option, options))
        files = [file for iri in graphs for file in self.catalog.graphs[iri].files]
        names = {file.name for file in files} | {origin.path.name for origin in origins}
        checksums = {file.sha256 for file in files} | {origin.sha256 for origin in origins}
        for path in filter(Path.is_file, outputs):
            if (
                (path.resolve().name in names and not is_result(path))
                or any(found.samefile(path) for found in filter(None, map(self.find, origins)))
                or (checksums and checksum(path) in checksums)
            ):
                raise InputError("is also an input", hint="write to another file", path=path)

    def protect_latest_run(self, outputs: Iterable[Path]) -> None:
        run = self.catalog.latest_run
        graphs = [*run.sources, run.target] if run else []
        self.protect(outputs, graphs, ("decisions", "lexicon", "labels"))

    @property
    def _invocation(self) -> Invocation:
        run = self.catalog.latest_run
        return run.invocation if run else Invocation()

    def _places(self, path: Path) -> Iterator[Path]:
        """Where it lies if it went along with the store, and then where it lay."""
        now = self.store.folder.resolve()
        # Format 1 does not say where the store lay, but the original of a copy is still there.
        originals = (above / now.name for above in path.parents if Store(above / now.name).exists())
        before = self._invocation.store or next(originals, None)
        if before and Path(before).drive == path.drive:
            yield Path(os.path.normpath(now / os.path.relpath(path, before)))
        yield path

    def _near(self, path: Path) -> Iterator[Path]:
        """The end of the path, the longest first, from the folders where a project may lie now."""
        for start in range(int(path.is_absolute()), len(path.parts)):
            for folder in (self.store.folder.resolve().parent, Path.cwd()):
                yield folder.joinpath(*path.parts[start:])
