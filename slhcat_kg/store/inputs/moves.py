"""Finding a file's graph again after the project's folder was moved or copied."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from slhcat_kg.store.catalog import Catalog
from slhcat_kg.store.inputs.plan import Input


def path_of(iri: str) -> Path:
    return Path(url2pathname(urlsplit(iri).path))


def place_of(path: Path, store: Path) -> str:
    """The way from the store to a file, which stays the same when they are moved together."""
    path, store = path.resolve(), store.resolve()
    return Path(os.path.relpath(path, store) if path.drive == store.drive else path).as_posix()


def with_earlier_names(inputs: Sequence[Input], store: Path, catalog: Catalog) -> list[Input]:
    """A graph keeps the IRI of the place where it was first loaded, since renaming is copying."""
    taken = {given.graph for given in inputs}
    free = [iri for iri in catalog.graphs if iri.startswith("file:") and iri not in taken]
    names: dict[str, str] = {}
    for given in inputs:
        is_new = given.graph not in catalog.graphs and given.graph not in names
        earlier = (iri for iri in free if _was_loaded_as(given, iri, store, catalog))
        if is_new and given.graph.startswith("file:") and (iri := next(earlier, None)):
            names[given.graph] = iri
            free.remove(iri)
    return [replace(given, graph=names.get(given.graph, given.graph)) for given in inputs]


def _was_loaded_as(given: Input, iri: str, store: Path, catalog: Catalog) -> bool:
    """Two of three signs must hold: the same place, the same content, and no file left behind."""
    path, sha256 = given.files[0]
    files, place = catalog.graphs[iri].files, catalog.places.get(iri)
    if not files or files[0].name != path.name:
        return False
    is_in_place = place == place_of(path, store)
    is_gone = not path_of(iri).exists() and (
        is_in_place or not place or not (store / place).exists()
    )
    return is_in_place + (files[0].sha256 == sha256) + is_gone >= 2
