"""Finding classes by what a curator types."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nsmallest

from slhcat_kg.formats.display import abbreviated
from slhcat_kg.language.normal_form import without_accents
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name, name_from_iri, obo_iri
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.verdicts import NO_TERM, class_name
from slhcat_kg.model.vocabulary import PREFIXES, expanded

_SUGGESTED = 12
_DASHES = re.compile(r"[_\u058a\u05be\u2010-\u2015\u2212\u2e3a\u2e3b-]")
# Unicode does not take these apart into a letter and an accent.
_LETTERS = str.maketrans(
    dict(zip("øłđðħ\u0131\u2019", "olddhi'", strict=True)) | {"æ": "ae", "œ": "oe", "\u00ad": ""}
)


def folded(text: str) -> str:
    """
    >>> folded("Łódź–Tromsø_Cafés"), folded("lodz-tromso  cafes")
    ('lodz tromso cafes', 'lodz tromso cafes')
    """
    text = text.casefold()
    plain = text if text.isascii() else without_accents(text).translate(_LETTERS)
    return " ".join(_DASHES.sub(" ", plain).split())


def bare(text: str) -> str:
    """An IRI may be pasted in brackets."""
    return text.strip().strip("<>")


class Search:
    """For rows with several names and IRIs."""

    def __init__(self, typed: str, prefixes: Mapping[str, str]) -> None:
        self._words = folded(typed := bare(typed)).split()
        self._iris = {typed, expanded(typed, PREFIXES | dict(prefixes)), obo_iri(typed)}

    def finds(self, iris: Sequence[str], labels: Iterable[str]) -> bool:
        """By an identifier, or by parts of the names and of the IRIs' local names."""
        text = folded(" ".join([*labels, *map(local_name, iris)]))
        return all(word in text for word in self._words) or not self._iris.isdisjoint(iris)


class Names:
    """Of some entities of an ontology. `owner` is what a message calls that."""

    def __init__(self, ontology: Ontology, iris: Iterable[str], owner: str) -> None:
        self.ontology, self._iris, self._owner = ontology, set(iris), owner
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for iri in self._iris:
            for name in {self.name(iri), self.label(iri), abbreviated(iri)}:
                self._by_name[folded(name)].add(iri)

    def label(self, iri: str) -> str:
        label = self.ontology.labels.get(iri)
        return "" if iri == NO_TERM else label.text if label else name_from_iri(iri)

    def name(self, iri: str | None) -> str:
        return class_name(iri or NO_TERM, self.label(iri or NO_TERM))

    def find(self, text: str) -> str:
        if len(found := self._called(text := bare(text))) > 1:
            hint = "type one of " + ", ".join(map(abbreviated, sorted(found)))
            raise InputError(f"{self._owner} has several classes called {text!r}", hint=hint)
        if not found:
            close = " or ".join(list(self.suggestions(text[:4]))[:3])
            hint = f"did you mean {close}?" if close else ""
            raise InputError(f"{self._owner} has no class called {text!r} in use", hint=hint)
        return found.pop()

    def matching(self, text: str) -> list[str]:
        """A few with that IRI, or those words in their names, the likeliest first."""
        wanted, exact = folded(text), self._called(bare(text))
        names: Iterable[str] = self._by_name
        for word in wanted.split():
            names = [name for name in names if word in name]

        def rank(iri: str) -> tuple[bool, bool, int, str]:
            name = self.name(iri)
            return iri not in exact, not folded(name).startswith(wanted), len(name), iri

        return nsmallest(_SUGGESTED, exact.union(*map(self._by_name.__getitem__, names)), key=rank)

    def suggestions(self, text: str) -> dict[str, str]:
        """Names that `find` takes, each with the other name of its class."""
        pairs = {iri: (self.name(iri), abbreviated(iri)) for iri in self.matching(text)}
        return dict(p if self._called(p[0]) == {iri} else p[::-1] for iri, p in pairs.items())

    def _called(self, text: str) -> set[str]:
        """Accents and dashes count only where they tell names apart."""
        if text in self._iris:
            return {text}
        alike = self._by_name.get(folded(text)) or self._iris & {self.ontology.find(text) or ""}
        for spelling in self.name, self.label:
            if same := {iri for iri in alike if spelling(iri).casefold() == text.casefold()}:
                return same
        return set(alike)
