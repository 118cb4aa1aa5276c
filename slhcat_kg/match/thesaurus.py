"""Which words can stand for which: by their form, WordNet and the ontologies' own synonyms."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cache
from itertools import combinations, takewhile
from typing import NamedTuple

from slhcat_kg.language import wordnet
from slhcat_kg.language.normal_form import words_of
from slhcat_kg.match.differences import Differences

_ENDINGS = re.compile(
    r"|[aeioy]|al|ale|alis|an|ar|are|aris|ary|at?ic|is|on|um|us|eal|eum|eus|ia|ial|ian|ic|ical|ine"
    r"|ium|i?ous|eous|ular|ed|ing"
)
_DOUBLED = re.compile(r"(.)(?=\1)")
_SHORTEST_STEM = 4
_LEAST = 0.3


class How(StrEnum):
    FORM = "form"  # one stem, or one letter apart
    DERIVED = "derived"  # "renal" is of the kidney
    SYNONYM = "synonym"
    SWAPPED = "swapped"  # in the ontologies' own synonyms
    START = "start"  # most of their letters


class Link(NamedTuple):
    likeness: float  # it orders the pairs of names. What each sort of link is worth is learned
    how: How


_FORM, _DERIVED = Link(0.9, How.FORM), Link(0.9, How.DERIVED)
_SYNONYM, _START = Link(0.8, How.SYNONYM), Link(0.6, How.START)


class Thesaurus:
    def __init__(self, words: Collection[str], differences: Differences) -> None:
        self._words = words
        self._kin: dict[str, dict[str, Link]] = defaultdict(dict)
        by_stem, by_noun = defaultdict(set), defaultdict(set)
        for word in filter(_is_plain, words):
            for stem in _stems(word):
                by_stem[stem].add(word)
            for noun in _single(wordnet.pertains_to(word)):
                by_noun[noun].add(word)
                self._relate(word, noun, _DERIVED)
            for other in _single(wordnet.synonyms(word) | wordnet.like_adjectives(word)):
                self._relate(word, other, _SYNONYM)
            for other in filter(_is_plain, differences.swaps.get(word, ())):
                same, different = differences.between((word,), (other,))
                self._relate(word, other, Link(0.9 * same / (same + different + 0.7), How.SWAPPED))
        for groups, link in (by_stem, _FORM), (by_noun, _DERIVED):
            for one, other in (
                pair for group in groups.values() for pair in combinations(group, 2)
            ):
                self._relate(one, other, link)

    def kin(self, word: str) -> Mapping[str, Link]:
        return self._kin.get(word, {})

    def link(self, one: str, other: str) -> Link | None:
        return self.kin(one).get(other) or (
            _by_letters(one, other) if one[:3] == other[:3] else None
        )

    def _relate(self, one: str, other: str, link: Link) -> None:
        if one != other and other in self._words and link.likeness >= _LEAST:
            for a, b in (one, other), (other, one):
                self._kin[a][b] = max(link, self._kin[a].get(b, link))


@cache
def are_opposites(one: str, other: str) -> bool:
    """By WordNet, or as two words that differ only in how they start: hypo- and hyper-."""
    ending = _in_common(one[::-1], other[::-1])
    if ending >= 5 and max(len(one), len(other)) - ending <= 5:
        return True
    return other in wordnet.antonyms(one)


def _in_common(one: str, other: str) -> int:
    """How many letters they start with."""
    pairs = zip(one, other, strict=False)
    return sum(1 for _ in takewhile(lambda letters: letters[0] == letters[1], pairs))


def _is_plain(word: str) -> bool:
    return len(word) > 2 and word.isalpha()


def _stems(word: str) -> Iterator[str]:
    ends = range(_SHORTEST_STEM, len(word) + 1)
    return (word[:end] for end in ends if _ENDINGS.fullmatch(word, end))


def _single(phrases: Collection[str]) -> Iterator[str]:
    return (words[0] for words in map(words_of, phrases) if len(words) == 1)


@cache
def _by_letters(one: str, other: str) -> Link | None:
    """Of words that start alike. Others are often opposites, as afferent and efferent are."""
    shorter, longer = sorted((len(one), len(other)))
    start = _in_common(one, other)
    if shorter >= 7 and longer - shorter <= 1:
        is_near = start >= 4 and SequenceMatcher(None, one, other).ratio() >= 0.9
        if is_near or _DOUBLED.sub("", one) == _DOUBLED.sub("", other):
            return _FORM
    return _START if start >= 5 and start >= 0.6 * longer else None
