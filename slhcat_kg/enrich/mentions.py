"""The resources, years and demonyms that a category's name mentions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache, partial
from typing import NamedTuple

from slhcat_kg.enrich.knowledge import Knowledge
from slhcat_kg.enrich.names import PROPER, SLOT, Names, Pattern
from slhcat_kg.enrich.values import ANY, is_literal, text_of
from slhcat_kg.language import wordnet
from slhcat_kg.language.words import listed, singular

YEAR, DEMONYM, NOUN, SIMILAR = "a year", "a demonym", "a common noun", "a similar name"
MIN_SIMILAR = 2  # members that must have a value whose name is only similar
_RARE = 0.01  # of a frame's whole names, the share that a shortened form must reach
_YEAR = re.compile(r"[1-9]\d{2,3}")


class Mention(NamedTuple):
    pattern: Pattern
    form: str  # one of those above, or how the value's name is spelt: "{}", "afc {}"
    value: str  # for a year, its digits
    is_shortened: bool = False
    is_ambiguous: bool = False  # the words are the whole name of another value too


class Mentions:
    """Finds the values that the inputs know. How names are shortened is learned from the facts."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._names = Names(one.label for one in knowledge.categories.values())
        tables = knowledge.facts.values()
        self._uses = knowledge.uses
        things = {*self._uses, *knowledge.memberships, *knowledge.labels, *knowledge.types}
        things -= knowledge.same.keys()
        by_use = sorted(sorted(things.union(*tables) - {ANY}), key=self._uses.__getitem__)
        self._keys = {thing: self._key_of(thing) for thing in by_use}
        aliases = knowledge.same.items()
        self._values = {self._key_of(alias): iri for alias, iri in aliases if iri in things}
        self._values |= {key: thing for thing, key in self._keys.items()}
        self._starts = {start for key in self._values for start in _starts_of(key)}
        self._of_proper = cache(partial(self._value_of_word, is_proper=True))
        self._of_common = cache(partial(self._value_of_word, is_proper=False))
        self._linked, self._words = cache(self._values_of), cache(self._words_of)
        self._longer = {iri: list(self._longer_names(iri)) for iri in knowledge.counts}
        self._shortened = self._shortened_by(self._learned_spellings())

    def of(self, category: str) -> list[Mention]:
        keys, shape = self._names.read(self._knowledge.categories[category].label)
        has_members = category in self._knowledge.members
        found = [
            Mention(shape.around(start, end), form, value)
            for start, end, form, value in self._longest(keys, shape.masked)
            if (has_members or form == YEAR or value in self._uses)
            and (shape.masked[end - 1] != PROPER[1] or self._lies_in(value, keys[end:]))
        ]
        for start, end in shape.proper_names:
            for form, value, frames in self._shortened.get(key := " ".join(keys[start:end]), ()):
                if (pattern := shape.around(start, end)).frame in frames:
                    is_ambiguous = self._values.get(key) in self._uses
                    found.append(Mention(pattern, form, value, True, is_ambiguous))
        for pattern, _, value, count in self._longer.get(category, ()):
            if count >= MIN_SIMILAR and all(value != mention.value for mention in found):
                found.append(Mention(pattern, SIMILAR, value))
        return found

    def _longest(
        self, keys: Sequence[str], masked: Sequence[str]
    ) -> Iterator[tuple[int, int, str, str]]:
        """New York does not mention York, but "Albany, New York" mentions New York."""
        reached, size, starts, values = 0, len(keys), self._starts, self._values
        for start, key in enumerate(keys):
            if start < reached and masked[start - 1] != PROPER[1]:
                continue
            is_proper = masked[start] in PROPER
            found = self._of_proper(key) if is_proper else self._of_common(key)
            last = end = start + 1
            while end < size and key in starts:
                key, end = f"{key} {keys[end]}", end + 1
                if key in values:
                    found, last = [(SLOT if is_proper else NOUN, values[key])], end
            for form, value in found:
                yield start, last, form, value
            if is_proper and last > reached and masked[last - 1] in PROPER:
                reached = last

    def _lies_in(self, value: str, rest: Sequence[str]) -> bool:
        """Whether a fact ties it to the name after the comma. There is a Vancouver, Washington."""
        return self._values.get(" ".join(rest)) in self._linked(value)

    def _values_of(self, thing: str) -> set[str]:
        return {v for table in self._knowledge.facts.values() for v in table.get(thing, ())}

    def _words_of(self, value: str) -> Sequence[str]:
        """Of a resource's name."""
        return () if is_literal(value) else tuple(self._keys.get(value, "").split())

    def _key_of(self, value: str) -> str:
        name = text_of(value) if is_literal(value) else self._knowledge.name_of(value)
        return self._names.key_of(name)

    def _value_of_word(self, word: str, is_proper: bool) -> list[tuple[str, str]]:
        """Each form that it may be, with its value."""
        if _YEAR.fullmatch(word):
            return [(YEAR, word)]
        if is_proper:
            found = {SLOT: self._values.get(word), DEMONYM: self._place_of(word)}
        else:
            thing = None if word in listed("prepositions") else self._values.get(singular(word))
            found = {NOUN: thing if thing in self._uses else None}  # most nouns name some article
        return [(form, value) for form, value in found.items() if value]

    def _place_of(self, adjective: str) -> str | None:
        """Of the names that WordNet has for the place, the one that the facts use most."""
        places = (s for noun in wordnet.pertains_to(adjective) for s in wordnet.synsets(noun))
        names = {n for place in places if place.is_individual for n in wordnet.lemma_phrases(place)}
        found = sorted(filter(None, map(self._values.get, map(self._names.key_of, names))))
        return max(found, key=self._uses.__getitem__, default=None)

    def _longer_names(self, category: str) -> Iterator[tuple[Pattern, str, str, int]]:
        """Values that most members have, and that have most words of a name in the category's."""
        keys, shape = self._names.read(self._knowledge.categories[category].label)
        for start, end in shape.proper_names:
            words = set(keys[start:end])
            usual = {
                value: count
                for counts in self._knowledge.counts[category].values()
                for value, count in counts.items()
                if 2 * count >= counts[ANY] and not words.isdisjoint(self._words(value))
            }
            for value, count in usual.items():
                if 2 * len(words.intersection(self._words(value))) > len(words):
                    yield shape.around(start, end), " ".join(keys[start:end]), value, count

    def _learned_spellings(self) -> Mapping[str, Set[str]]:
        """The forms that made values' names of two names or more, each with its frames.

        Where hundreds of names are whole, two are chance: Zaragoza is not short for Real Zaragoza.
        """
        seen = defaultdict(set)
        for pattern, key, value, _ in (row for rows in self._longer.values() for row in rows):
            form = f" {self._keys[value]} ".replace(f" {key} ", f" {SLOT} ", 1).strip()
            if form.count(SLOT) == 1:
                seen[form, pattern.frame].add(key)
        found = defaultdict(set)
        for (form, frame), keys in sorted(seen.items()):
            if form != SLOT and len(keys) > max(1, _RARE * len(seen.get((SLOT, frame), ()))):
                found[form].add(frame)
        return found

    def _shortened_by(
        self, spellings: Mapping[str, Set[str]]
    ) -> Mapping[str, Sequence[tuple[str, str, Set[str]]]]:
        """By what is left of a value's name: the form, the value and the form's frames."""
        by_word, found = defaultdict(list), defaultdict(list)
        for form in spellings:
            before, _, after = form.partition(SLOT)
            by_word[(before + after).split()[0]].append((form, before, after))
        for key, value in self._values.items():
            for form, before, after in (one for w in key.split() for one in by_word.get(w, ())):
                if key.startswith(before) and key.endswith(after):
                    found[key[len(before) : len(key) - len(after)]].append(
                        (form, value, spellings[form])
                    )
        return found


def _starts_of(key: str) -> Iterator[str]:
    """
    >>> list(_starts_of("new york city"))
    ['new york', 'new']
    """
    while key := key.rpartition(" ")[0]:
        yield key
