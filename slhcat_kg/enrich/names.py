"""A category's name as words, and the patterns that remain when some of them are left open."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from slhcat_kg.language import wordnet
from slhcat_kg.language.normal_form import without_accents
from slhcat_kg.language.titles import MAX_WORDS, without_list
from slhcat_kg.language.words import is_plural, listed

SLOT, OTHER = "{}", "*"  # in a pattern, the mention and any other name
PROPER = OTHER, OTHER + ","
_PROPER = frozenset(PROPER)
_WORD = re.compile(r"\S+?(?=-[a-z]{4,}\b)|\S+")  # French-language is two
_YEARS = re.compile(r" \(\d[\d–-]*(present)?\)")  # they tell two periods of one thing apart
_SEVERAL_NAMES = re.compile(r"\*(,? \*)+")
_SHAPES_KEPT = 10_000
_RUN = re.compile(r"\*+")


class Pattern(NamedTuple):
    text: str  # "* expatriate footballers in {}"
    frame: str  # only the words that tie the slot to the members: "in {}"
    head: str  # the noun for the members, if the frame leaves it out: "footballers"
    qualifiers: tuple[str, ...]  # the other common words that it leaves out: "expatriate"


def words_of(name: str) -> list[str]:
    """
    >>> words_of("List of French-language films of Lille, Nord (1990–95)")
    ['French', '-language', 'films', 'of', 'Lille,', 'Nord']
    """
    return _words(without_list(_YEARS.sub("", name) if "(" in name else name))


def _words(name: str) -> list[str]:
    words = _WORD.findall(name) if "-" in name else name.split()
    return words[:MAX_WORDS]


def _folded(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word.lower()
    letters = without_accents(html.unescape(word).casefold())
    return "".join(c for c in letters if c not in ",.-'’") or word


class Shape:
    """A name with its proper names masked. Thousands of names may have one shape."""

    def __init__(self, masked: Sequence[str], opening: str) -> None:
        self.masked, self._opening = masked, opening
        self._patterns: dict[tuple[int, int], Pattern] = {}
        marks = "".join([OTHER if word in PROPER else " " for word in masked])
        self.proper_names = [run.span() for run in _RUN.finditer(marks)]

    def around(self, start: int, end: int) -> Pattern:
        if (start, end) not in self._patterns:
            before = (self._opening, *self.masked[1:start]) if start else ()
            self._patterns[start, end] = _pattern(before, self.masked[end:])
        return self._patterns[start, end]


class Names:
    """Reads names. How all of them write a word shows whether it is a proper name."""

    def __init__(self, names: Iterable[str]) -> None:
        self._later = counts = Counter(chain.from_iterable(name.split()[1:] for name in names))
        self._common = {w for w in counts if w.islower() and counts[w] > counts[w.capitalize()]}
        self._key, self._mask = cache(_folded), cache(_masked)
        self._opening, self._shape = cache(self._as_opening), lru_cache(_SHAPES_KEPT)(Shape)

    def key_of(self, name: str) -> str:
        """
        >>> key_of = Names([]).key_of
        >>> key_of("F.C. Dinamo Bucureşti") == key_of("FC Dinamo București")
        True
        >>> key_of("バス") == key_of("パス")
        False
        """
        return " ".join(map(self._key, _words(name)))

    def read(self, name: str) -> tuple[list[str], Shape]:
        """The keys of its words, and its shape."""
        if not (words := words_of(name)):
            return [], self._shape((), "")
        keys, masked = list(map(self._key, words)), list(map(self._mask, words))
        first, joints = words[0], listed("prepositions")
        second = masked[1] if len(words) > 1 else ""
        if second not in PROPER and first.istitle():  # its capital says nothing
            if first.lower() in self._common or (second and words[1] in joints):
                masked[0] = first.lower()
        elif _PROPER.issuperset(masked[1:]):  # nor do those of "Poets Not From Oslo"
            end = max((n for n, key in enumerate(keys) if n and key in joints), default=-1) + 1
            masked[:end] = (word.lower() for word in words[:end])
        opening = self._opening(first) if masked[0] == OTHER else masked[0]
        return keys, self._shape(tuple(masked), opening)

    def _as_opening(self, word: str) -> str:
        """A first word that no mention takes. "Danish" is a name, and "Fictional" is not."""
        lower = word.lower()
        if lower in self._common:
            return lower
        if word in self._later or not word.isalpha() or wordnet.is_proper_adjective(lower):
            return OTHER
        return lower if wordnet.is_adjective(lower) or wordnet.is_common_noun(lower) else OTHER


def _masked(word: str) -> str:
    is_proper = word[0].isupper() or word[0].isdigit() or word[0] in "(&" or word[-1] == ")"
    return PROPER[word[-1] == ","] if is_proper else word.lower()


def _pattern(before: Sequence[str], after: Sequence[str]) -> Pattern:
    """
    >>> _pattern(("former", "*", "poets", "from"), ("in", "exile"))[1:]
    ('from {} in', 'poets', ('former', 'exile'))
    >>> _pattern(("poets", "not", "from"), ())[1:]
    ('not from {}', 'poets', ())
    """
    joints = listed("prepositions")
    stop = next((n + 1 for n, word in enumerate(after) if word in joints), len(after))
    start, end = _head(before)
    end = min(end, len(before) - 1)
    others = *before[: min(start, end)], *after[stop:]
    return Pattern(
        _text(before, after),
        _text(before[end:], after[:stop]),
        " ".join(before[start:end]),
        tuple(filter(_qualifies, others)),
    )


def _qualifies(word: str) -> bool:
    return not (
        word in PROPER or word in listed("prepositions") or wordnet.is_proper_adjective(word)
    )


def _head(words: Sequence[str]) -> tuple[int, int]:
    """Where the noun for the members is, at the earliest: any later word may change the meaning.

    `read_title` takes the likeliest head, which would hide "absent" in "Poets absent from".
    """
    joints = listed("prepositions")
    phrase = list(takewhile(lambda word: word not in joints, words))
    start = next((n for n, word in enumerate(phrase) if is_plural(word)), None)
    end = (start or 0) + 1
    while end < len(phrase) and (is_plural(phrase[end]) or phrase[end] in ("and", "or")):
        end += 1
    if start is None:  # in "Fictional poet from", no word that is left out is the noun
        start = 0 if end == len(phrase) < len(words) else end
    return start, min(end, len(phrase))


def _text(before: Sequence[str], after: Sequence[str]) -> str:
    text = " ".join([*before, SLOT, *after])
    return _SEVERAL_NAMES.sub(OTHER, text) if text.count(OTHER) > 1 else text
