"""The target's hierarchy for a curator: names, counts, and finding a class that was typed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from heapq import nsmallest

from slhcat_kg.formats.display import abbreviated
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.verdicts import NO_TERM
from slhcat_kg.review.wording import class_name

_SUGGESTED = 12


class Targets:
    def __init__(self, hierarchy: Ontology, direct: Mapping[str, int]) -> None:
        self.hierarchy, self.direct = hierarchy, direct
        self.below: Counter[str] = Counter()  # the mappings to each class or to one under it
        for iri, count in direct.items():
            self.below.update(dict.fromkeys({iri, *hierarchy.ancestors.get(iri, ())}, count))
        self._children: dict[str, list[str]] = defaultdict(list)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for iri in sorted(hierarchy.labels, key=lambda iri: (-self.below[iri], self.name(iri))):
            for parent in hierarchy.parents.get(iri, [""]):
                self._children[parent].append(iri)
            for name in (self.name(iri), self.label(iri), abbreviated(iri)):
                self._by_name[name.casefold()].add(iri)

    def label(self, iri: str) -> str:
        label = self.hierarchy.labels.get(iri)
        return "" if iri == NO_TERM else label.text if label else name_from_iri(iri)

    def name(self, iri: str | None) -> str:
        return class_name(iri or NO_TERM, self.label(iri or NO_TERM))

    def children(self, iri: str = "") -> list[str]:
        """Those with the most mappings first. Without a class, those at the top."""
        return self._children.get(iri, [])

    def counted(self, iris: Iterable[str]) -> list[tuple[str, int]]:
        return [(iri, self.below[iri]) for iri in iris]

    def path(self, iri: str) -> list[str]:
        """From the top down to the class, by way of the deepest parents."""
        path, hierarchy = [iri], self.hierarchy
        while above := hierarchy.deepest(set(hierarchy.parents.get(path[-1], ())) - set(path)):
            path.append(above)
        return path[::-1]

    def find(self, text: str) -> str:
        if (text := text.strip().strip("<>")) in self.hierarchy:
            return text
        if not text:
            raise InputError("no class was given", hint="type its name, or `none`")
        alike = self._by_name.get(text.casefold()) or {self.hierarchy.find(text) or ""} - {""}
        found = {iri for iri in alike if self.name(iri).casefold() == text.casefold()} or alike
        if len(found) > 1:
            hint = "type one of " + ", ".join(map(abbreviated, sorted(found)))
            raise InputError(f"the target has several classes called {text!r}", hint=hint)
        if not found and text.casefold() not in ("none", "no class"):
            close = " or ".join(self.suggestions(text[:4])[:3])
            hint = f"did you mean {close}?" if close else ""
            raise InputError(f"the target has no class called {text!r}", hint=hint)
        return next(iter(found), NO_TERM)

    def matching(self, text: str) -> list[str]:
        """A few classes with that in their names, the likeliest first."""
        wanted = text.strip().casefold()
        found = {iri for name, iris in self._by_name.items() if wanted in name for iri in iris}

        def rank(iri: str) -> tuple[bool, int, str]:
            return not self.name(iri).casefold().startswith(wanted), len(self.name(iri)), iri

        return nsmallest(_SUGGESTED, found, key=rank)

    def suggestions(self, text: str) -> list[str]:
        """Names that `find` takes."""
        names = {iri: self.name(iri) for iri in self.matching(text)}
        return [
            name if len(self._by_name[name.casefold()]) == 1 else abbreviated(iri)
            for iri, name in names.items()
        ]
