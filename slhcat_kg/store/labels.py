"""Choosing one label for each class or member."""

from collections.abc import Collection, Iterable
from typing import Any

from slhcat_kg.model.hierarchy import Label
from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.store.graphs import Graphs

FOREIGN = 3


def language_rank(language: str | None) -> int:
    """
    >>> [language_rank(tag) for tag in ("en", "en-gb", None, "enm")]
    [0, 1, 2, 3]
    """
    if language is None:
        return 2
    return 0 if language == "en" else 1 if language.startswith("en-") else FOREIGN


def read_labels(graphs: Graphs, iris: Collection[str]) -> dict[str, Label]:
    """English labels first, then those without a language, then the local name. Sorted by IRI."""
    return choose_labels(graphs.terms("hierarchy/class-labels"), iris)


def read_synonyms(graphs: Graphs, iris: Collection[str]) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {}
    for thing, synonym in graphs.terms("hierarchy/synonyms"):
        if (
            thing.value in iris
            and synonym.value.strip()
            and language_rank(synonym.language) < FOREIGN
        ):
            found.setdefault(thing.value, set()).add(synonym.value)
    return {iri: sorted(synonyms) for iri, synonyms in found.items()}


def choose_labels(solutions: Iterable[Any], iris: Collection[str]) -> dict[str, Label]:
    best: dict[str, tuple[int, bool, str, str | None]] = {}
    for thing, label, preferred in solutions:
        iri = thing.value
        if iri not in iris or not hasattr(label, "language") or not label.value.strip():
            continue
        if (rank := language_rank(label.language)) < FOREIGN:
            candidate = (rank, preferred is None, label.value, label.language)
            if iri not in best or candidate[:3] < best[iri][:3]:
                best[iri] = candidate
    return {
        iri: Label(*best[iri][2:]) if iri in best else Label(name_from_iri(iri))
        for iri in sorted(iris)
    }
