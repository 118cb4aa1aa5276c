"""Candidate pairs by name, found through an index."""

import re
from collections.abc import Set
from typing import NamedTuple

from slhcat_kg.language.name_index import (
    ABBREVIATION,
    Found,
    Name,
    NameIndex,
    WordWeights,
    names_of,
)
from slhcat_kg.language.normal_form import name_key, second_reading, unordered, words_of
from slhcat_kg.language.similarity import INEXACT, REORDERED, capped
from slhcat_kg.match.words import Thesaurus, taken_apart
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.iris import name_from_iri

_SECOND_LABEL = 0.97
_OTHER_HEAD = 0.88
_SECOND_READING = 0.9
_INVERTED = re.compile(r"(?i)[\s_](of|for|in|to|and)[\s_]|,|\d")
_IMPLIED = 0.75  # the credit for a word that only one name has, and that goes without saying
_OTHER_LETTER = 0.6
_LEAST = 0.4
_GAPS = re.compile(r"(?<=[^\W\d])[\s_-]+(?=[^\W\d])")


class Likeness(NamedTuple):
    score: float
    reason: str


class NameMatcher:
    def __init__(self, source: Entities, target: Entities) -> None:
        self._ontologies = source, target
        every = (name for o in self._ontologies for e in o.values() for name, _ in e.names())
        known = {word for words in map(words_of, every) if len(words) > 1 for word in words}
        self._names = _names_in(source, known), _names_in(target, known)
        classes = [names for side in self._names for names in side.values()]
        self._weight = WordWeights(classes)
        self._thesaurus = Thesaurus(classes, self._weight.counts)

    def candidates(self) -> dict[tuple[str, str], Likeness]:
        """A class that has a namesake is not looked for any further."""
        found: dict[tuple[str, str], Likeness] = {}
        indexes = [NameIndex(names) for names in self._names]

        def consider(one: Found, other: Found) -> None:
            likeness, pair = self._compare(one, other), (one[0], other[0])
            if likeness.score >= _LEAST and likeness > found.get(pair, (0, "")):
                found[pair] = likeness

        ours, theirs = ([(i, name) for i in side for name in side[i]] for side in self._names)
        for iri, name in ours:
            for other in indexes[1].namesakes(name):
                consider((iri, name), other)
        settled = {iri for pair, like in found.items() if like.score >= INEXACT for iri in pair}

        for one in ours:
            for other in self._alike(one[1], indexes[1]) if one[0] not in settled else ():
                consider(one, other)
        for other in theirs:
            for one in self._alike(other[1], indexes[0]) if other[0] not in settled else ():
                consider(one, other)
        return found

    def between(self, source: str, target: str) -> Likeness:
        ours, theirs = self._names[0][source], self._names[1][target]
        compared = (self._compare((source, a), (target, b)) for a in ours for b in theirs)
        return max(compared, default=Likeness(0, ""))

    def _alike(self, name: Name, index: NameIndex) -> list[Found]:
        related = (kin for word in name.words for kin in sorted(self._thesaurus.kin(word)))
        return index.alike(name, related) if name.trust > ABBREVIATION else []

    def _compare(self, source: Found, target: Found) -> Likeness:
        one, other = source[1], target[1]
        trusts = one.trust, other.trust
        trust = min(trusts) if ABBREVIATION in trusts else one.trust * other.trust
        if one.keys & other.keys:
            how = "abbreviation" if trust == ABBREVIATION else "name"
            return Likeness(trust, f'both have the {how} "{one.text}"')
        if unordered(one.words) == unordered(other.words):
            alike = _reordered(one, other)
        else:
            alike = self._overlap(source, target)
        score = round(trust * capped(alike, one, other), 4)
        return Likeness(score, f'"{one.text}" is like "{other.text}"')

    def _overlap(self, source: Found, target: Found) -> float:
        """The weight of the words that answer each other, as a share of that of all words."""
        weight, ours, theirs = self._weight, set(source[1].words), set(target[1].words)
        shared = total = sum(map(weight, sorted(ours & theirs)))
        ours, theirs = ours - theirs, theirs - ours
        links = ((self._thesaurus.likeness(a, b), a, b) for a in ours for b in theirs)
        for likeness, a, b in sorted((link for link in links if link[0]), reverse=True):
            if a in ours and b in theirs:
                ours.remove(a)
                theirs.remove(b)
                total += (mean := (weight(a) + weight(b)) / 2)
                shared += likeness * mean
        if not shared:
            return 0
        if not (ours and theirs) and (extra := ours or theirs):
            above = self._words_above(1, target[0]) if ours else self._words_above(0, source[0])
            implied = extra & (above | self._thesaurus.optional)
            shared += _IMPLIED * sum(map(weight, sorted(implied)))
        total += sum(map(weight, sorted(ours | theirs)))
        # "Hepatitis B" is not "hepatitis C", nor "hepatitis", however long the rest of the name.
        is_lettered = any(len(word) == 1 for word in ours | theirs)
        return INEXACT * shared / total * (_OTHER_LETTER if is_lettered else 1)

    def _words_above(self, side: int, iri: str) -> set[str]:
        """Those of the classes that one lies directly under."""
        names, parents = self._names[side], self._ontologies[side][iri].parents
        return {word for p in parents for name in names.get(p, [])[:1] for word in name.words}


def _names_in(ontology: Entities, known_words: Set[str]) -> dict[str, list[Name]]:
    """With less trust in second labels, and run-together words taken apart."""
    labels = [entity.label for entity in ontology.values()]
    all_capitals = 2 * sum(map(str.isupper, labels)) > len(labels) > 2
    found = {}
    for iri, entity in ontology.items():
        local = words_of(name_from_iri(iri)) if len(entity.labels) > 1 else ()
        has_main = local and local in map(words_of, entity.labels)
        names = []
        for text, words, trust, keys in names_of(entity, doubt_labels=not all_capitals):
            if trust > ABBREVIATION and has_main and words != local:
                trust *= _SECOND_LABEL
            if len(words) == 1 and trust > ABBREVIATION:
                words = taken_apart(words[0], known_words) or words
            # "Sports Team" has the words sport and team, but is also written "sportsteam".
            run_together = name_key(_GAPS.sub("", text).lower())
            names.append(Name(text, words, trust, keys | {run_together}))
            if trust > ABBREVIATION and (other := second_reading(text)):
                trust *= _SECOND_READING
                names.append(Name(text, words_of(other), trust, frozenset([name_key(other)])))
        found[iri] = sorted(names, key=lambda name: -name.trust)
    return found


def _reordered(one: Name, other: Name) -> float:
    """A lobe of lung is a lung lobe, but a team sport is no sports team."""
    keeps_head = one.words[-1] == other.words[-1] or _INVERTED.search(f"{one.text} {other.text}")
    return REORDERED if keeps_head else _OTHER_HEAD
