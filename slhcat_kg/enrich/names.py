"""A category's name as words, and the patterns that remain when some of them are left open."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from slhcat_kg.language.normal_form import without_accents
from slhcat_kg.language.titles import MAX_WORDS, without_list
from slhcat_kg.language.words import is_plural, listed

SLOT, OTHER = "{}", "*"  # in a pattern, the mention and any other name
PROPER = OTHER, OTHER + ","
_WORD = re.compile(r"\S+?(?=-[a-z]{4,}\b)|\S+")  # French-language is two
_YEARS = re.compile(r" \(\d[\d–-]*(present)?\)")  # they tell two periods of one thing apart
_SEVERAL_NAMES = re.compile(r"\*(,? \*)+")
_remembered = lru_cache(maxsize=100_000)


class Pattern(NamedTuple):
    text: str  # "* expatriate footballers in {}"
    frame: str  # only the words that tie the slot to the members: "in {}"


def words_of(name: str) -> list[str]:
    """
    >>> words_of("List of French-language films of Lille, Nord (1990–95)")
    ['French', '-language', 'films', 'of', 'Lille,', 'Nord']
    """
    return _words(without_list(_YEARS.sub("", name) if "(" in name else name))


def key_of(name: str) -> str:
    """
    >>> key_of("F.C. Dinamo Bucureşti") == key_of("FC Dinamo București")
    True
    >>> key_of("バス") == key_of("パス")
    False
    """
    return " ".join(map(_folded, _words(name)))


def _words(name: str) -> list[str]:
    words = _WORD.findall(name) if "-" in name else name.split()
    return words[:MAX_WORDS]


@_remembered
def _folded(word: str) -> str:
    letters = without_accents(html.unescape(word).casefold())
    return "".join(c for c in letters if c not in ",.-'’") or word


def common_words(names: Iterable[str]) -> set[str]:
    """Those that are mostly written in lower case, where they do not come first."""
    counts = Counter(word for name in names for word in name.split()[1:])
    return {word for word in counts if word.islower() and counts[word] > counts[word.capitalize()]}


class Name:
    def __init__(self, label: str, common: set[str]) -> None:
        words = words_of(label)
        self.keys = list(map(_folded, words))
        masked = list(map(_masked, words))
        if (
            words and words[0].istitle() and "".join(masked[1:2]) not in PROPER
        ):  # its capital says nothing
            is_followed = len(words) > 1 and words[1] in listed("prepositions")
            if is_followed or words[0].lower() in common:
                masked[0] = words[0].lower()
        if all(word in PROPER for word in masked[1:]):  # nor do those of "Poets Not From Oslo"
            joints = [n for n, key in enumerate(self.keys) if n and key in listed("prepositions")]
            end = max(joints, default=-1) + 1
            masked[:end] = (word.lower() for word in words[:end])
        self.masked = tuple(masked)

    def key(self, start: int, end: int) -> str:
        return " ".join(self.keys[start:end])

    def proper_names(self) -> Sequence[tuple[int, int]]:
        return _runs(self.masked)

    def around(self, start: int, end: int) -> Pattern:
        return _pattern(self.masked[:start], self.masked[end:])


@_remembered
def _runs(masked: Sequence[str]) -> list[tuple[int, int]]:
    marks = "".join(OTHER if word in PROPER else " " for word in masked)
    return [run.span() for run in re.finditer(r"\*+", marks)]


@_remembered
def _masked(word: str) -> str:
    is_proper = word[0].isupper() or word[0].isdigit() or word[0] in "(&" or word[-1] == ")"
    return PROPER[word[-1] == ","] if is_proper else word.lower()


@_remembered
def _pattern(before: Sequence[str], after: Sequence[str]) -> Pattern:
    """
    >>> [_pattern(tuple(words.split()), ()).frame for words in ("* poets from", "poets not from")]
    ['from {}', 'not from {}']
    """
    joints = listed("prepositions")
    stop = next((n for n, word in enumerate(after) if word in joints), len(after))
    left = before[_end_of_head(before) :] or before[-1:]
    return Pattern(_text(before, after), _text(left, after[: stop + 1]))


def _end_of_head(words: Sequence[str]) -> int:
    """Where the noun for the members ends, at the earliest: any later word may change the meaning.

    `read_title` takes the likeliest head, which would hide "absent" in "Poets absent from".
    """
    joints = listed("prepositions")
    phrase = list(takewhile(lambda word: word not in joints, words))
    end = next((n for n, word in enumerate(phrase) if is_plural(word)), 0) + 1
    while end < len(phrase) and (is_plural(phrase[end]) or phrase[end] in ("and", "or")):
        end += 1
    return min(end, len(phrase))


def _text(before: Sequence[str], after: Sequence[str]) -> str:
    return _SEVERAL_NAMES.sub(OTHER, " ".join([*before, SLOT, *after]))
