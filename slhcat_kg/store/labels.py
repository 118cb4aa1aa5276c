"""Choosing one label for each class or member."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from slhcat_kg.model.hierarchy import Label
from slhcat_kg.model.names import name_from_iri
from slhcat_kg.store.graphs import Graphs

_ENGLISH = re.compile(r"en(-.*)?")


def read_labels(graphs: Graphs, iris: Collection[str]) -> dict[str, Label]:
    """English labels first, then those without a language, then the local name. Sorted by IRI."""
    return choose_labels(graphs.terms("hierarchy/labels"), iris)


def choose_labels(solutions: Iterable[Any], iris: Collection[str]) -> dict[str, Label]:
    best: dict[str, tuple[int, bool, str, str | None]] = {}
    for thing, label, preferred in solutions:
        iri = thing.value
        if iri not in iris or not hasattr(label, "language") or not label.value.strip():
            continue
        language = label.language
        if language is None or _ENGLISH.fullmatch(language):
            rank = 0 if language == "en" else 1 if language else 2
            candidate = (rank, preferred is None, label.value, language)
            if iri not in best or candidate[:3] < best[iri][:3]:
                best[iri] = candidate
    return {
        iri: Label(*best[iri][2:]) if iri in best else Label(name_from_iri(iri))
        for iri in sorted(iris)
    }
