"""Candidate pairs by name, found through an index."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

from slhcat_kg.language.name_space import ABBREVIATION, is_abbreviation
from slhcat_kg.language.terms import words_of
from slhcat_kg.match.words import Thesaurus, Words, taken_apart
from slhcat_kg.model.entity import Entities, Entity
from slhcat_kg.model.iris import name_from_iri

_NAMES_PER_CLASS = 40
_MOST_WORDS = 30
_NAMES_PER_WORD = 300  # a word that more names share is no way to find one of them
_NAMESAKES = 20
_SHORTLIST = 8
_SECOND_LABEL = 0.97
_REORDERED, _INEXACT, _OTHER_HEAD = 0.98, 0.95, 0.88
_INVERTED = re.compile(r"(?i)[\s_](of|for|in|to|and)[\s_]|,|\d")
_IMPLIED = 0.75  # the credit for a word that only one name has, and that goes without saying
_LEAST = 0.4
_GAPS = re.compile(r"(?<=[^\W\d])[\s_-]+(?=[^\W\d])")


class Name(NamedTuple):
    iri: str
    text: str
    words: Words
    trust: float
    run_together: str  # "Sports Team" has the words sport and team, but is written "sportsteam"

    @property
    def spellings(self) -> set[str]:
        return {self.run_together, _joined(self.words)}


class Likeness(NamedTuple):
    score: float
    reason: str


@dataclass(frozen=True, eq=False)
class Names:
    """Those of one ontology's classes."""

    ontology: Entities
    known_words: Set[str]

    @cached_property
    def of_class(self) -> dict[str, list[Name]]:
        labels = [entity.label for entity in self.ontology.values()]
        shouts = 2 * sum(label.isupper() for label in labels) > len(labels) > 2
        return {iri: self._names(iri, entity, shouts) for iri, entity in self.ontology.items()}

    def namesakes(self, wanted: Name) -> list[Name]:
        found = {name for key in _keys(wanted) for name in self._by_spelling.get(key, ())}
        return sorted(found, key=lambda name: (-name.trust, name))[:_NAMESAKES]

    def context(self, iri: str) -> set[str]:
        """The words of the classes that one lies directly under."""
        parents = self.ontology[iri].parents
        return {w for parent in parents for n in self.of_class.get(parent, ())[:1] for w in n.words}

    @cached_property
    def by_word(self) -> Mapping[str, list[Name]]:
        found = defaultdict(list)
        for names in self.of_class.values():
            for name in names:
                for word in dict.fromkeys(name.words):
                    found[word].append(name)
        return dict(found)

    @cached_property
    def _by_spelling(self) -> Mapping[str, list[Name]]:
        found: dict[str, list[Name]] = defaultdict(list)
        for names in self.of_class.values():
            for name in names:
                for key in _keys(name):
                    if len(found[key]) < 10 * _NAMESAKES:
                        found[key].append(name)
        return dict(found)

    def _names(self, iri: str, entity: Entity, shouts: bool) -> list[Name]:
        local = words_of(name_from_iri(iri))
        has_main = len(entity.labels) > 1 and local in map(words_of, entity.labels)
        found: dict[Words, Name] = {}
        for text, trust in entity.names():
            words = words_of(text)[:_MOST_WORDS]
            if is_abbreviation(text) and not (shouts and trust == 1):
                trust = ABBREVIATION
            elif has_main and words != local:
                trust *= _SECOND_LABEL
            is_run_together = len(words) == 1 and trust > ABBREVIATION
            words = (is_run_together and taken_apart(words[0], self.known_words)) or words
            if words and (words not in found or found[words].trust < trust):
                found[words] = Name(
                    iri, text, words, trust, _joined(words_of(_GAPS.sub("", text).lower()))
                )
        return sorted(found.values(), key=lambda name: -name.trust)[:_NAMES_PER_CLASS]


class NameMatcher:
    def __init__(self, source: Entities, target: Entities) -> None:
        every = (
            words_of(name) for o in (source, target) for e in o.values() for name, _ in e.names()
        )
        known = {word for words in every if len(words) > 1 for word in words}
        self.source, self.target = Names(source, known), Names(target, known)
        classes = [*self.source.of_class.values(), *self.target.of_class.values()]
        self._thesaurus = Thesaurus([name.words for name in names] for names in classes)
        self._weights = {
            word: 1 + log((1 + len(classes)) / count)
            for word, count in self._thesaurus.uses.items()
        }

    def candidates(self) -> dict[tuple[str, str], Likeness]:
        """A class that has a namesake is not looked for any further."""
        found: dict[tuple[str, str], Likeness] = {}

        def consider(one: Name, other: Name) -> None:
            likeness, pair = self._compare(one, other), (one.iri, other.iri)
            if likeness.score >= _LEAST and likeness > found.get(pair, (0, "")):
                found[pair] = likeness

        for names in self.source.of_class.values():
            for name in names:
                for other in self.target.namesakes(name):
                    consider(name, other)
        settled = {iri for pair, like in found.items() if like.score >= _INEXACT for iri in pair}
        for ours, theirs in (self.source, self.target), (self.target, self.source):
            for iri, names in ours.of_class.items():
                for name in names if iri not in settled else ():
                    for other in self._alike(name, theirs):
                        consider(*((name, other) if ours is self.source else (other, name)))
        return found

    def between(self, source: str, target: str) -> Likeness:
        pairs = ((a, b) for a in self.source.of_class[source] for b in self.target.of_class[target])
        return max((self._compare(*pair) for pair in pairs), default=Likeness(0, ""))

    def _alike(self, name: Name, among: Names) -> Iterator[Name]:
        votes: Counter[Name] = Counter()
        for word in dict.fromkeys(name.words) if name.trust > ABBREVIATION else ():
            lists = (
                among.by_word.get(kin, ()) for kin in (word, *sorted(self._thesaurus.kin(word)))
            )
            sharing = (other for names in lists if len(names) <= _NAMES_PER_WORD for other in names)
            votes.update(dict.fromkeys(sharing, self._weights[word]))
        own = self._weight(name.words)
        ranked = sorted(votes, key=lambda other: -votes[other] / (own + self._weight(other.words)))
        return iter(ranked[:_SHORTLIST])

    def _compare(self, one: Name, other: Name) -> Likeness:
        trust = (
            min(one.trust, other.trust)
            if ABBREVIATION in (one.trust, other.trust)
            else one.trust * other.trust
        )
        if not one.spellings.isdisjoint(other.spellings):
            how = "abbreviation" if trust == ABBREVIATION else "name"
            return Likeness(trust, f'both have the {how} "{one.text}"')
        alike = (
            _reordered(one, other)
            if sorted(one.words) == sorted(other.words)
            else self._overlap(one, other)
        )
        return Likeness(round(trust * alike, 4), f'"{one.text}" is like "{other.text}"')

    def _overlap(self, one: Name, other: Name) -> float:
        """The weight of the words that answer each other, as a share of that of all words."""
        weights, ours, theirs = self._weights, set(one.words), set(other.words)
        shared = total = sum(weights[word] for word in sorted(ours & theirs))
        ours, theirs = ours - theirs, theirs - ours
        links = ((self._thesaurus.likeness(a, b), a, b) for a in ours for b in theirs)
        for likeness, a, b in sorted((link for link in links if link[0]), reverse=True):
            if a in ours and b in theirs:
                ours.remove(a)
                theirs.remove(b)
                total += (weight := (weights[a] + weights[b]) / 2)
                shared += likeness * weight
        if not shared:
            return 0
        if not (ours and theirs) and (extra := ours or theirs):
            shorter, names = (other, self.target) if ours else (one, self.source)
            implied = extra & (names.context(shorter.iri) | self._thesaurus.optional)
            shared += _IMPLIED * sum(weights[word] for word in sorted(implied))
        total += sum(weights[word] for word in sorted(ours | theirs))
        # "Rib 3" is not "rib 4", nor "rib", however long the rest of the name.
        is_numbered = any(len(word) == 1 or word.isdigit() for word in ours | theirs)
        return _INEXACT * shared / total * (0.6 if is_numbered else 1)

    def _weight(self, words: Words) -> float:
        return sum(map(self._weights.__getitem__, words))


def _keys(name: Name) -> set[str]:
    return {*name.spellings, _joined(sorted(name.words))}


def _joined(words: Iterable[str]) -> str:
    """Numbers stay apart: T1-2 is not T12."""
    return "".join(f"{word}." if word.isdigit() else word for word in words)


def _reordered(one: Name, other: Name) -> float:
    """A lobe of lung is a lung lobe, but a team sport is no sports team."""
    keeps_head = one.words[-1] == other.words[-1] or _INVERTED.search(f"{one.text} {other.text}")
    return _REORDERED if keeps_head else _OTHER_HEAD
