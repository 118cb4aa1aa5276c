"""Finding telltale words anywhere in a name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from slhcat_kg.language.words import listed, singular

Value = TypeVar("Value")
Words = tuple[str, ...]

_WORD = re.compile(r"[\w'’/]+")
_SAYS_NOTHING = re.compile(r" from .*|\b[Nn]on-\w+|^Lists? of ")


@lru_cache(maxsize=16)
def _words(text: str) -> tuple[Words, Words]:
    """As written but for dots, and in the lower-case singular."""
    written = tuple(_WORD.findall(text.replace(".", "")))
    return written, tuple(map(singular, written))


class Cues(Generic[Value]):
    """A cue with a capital matches as written; any other, in either case and number.

    One that starts with ^ counts only before the first preposition, where it describes the head.
    """

    def __init__(self, cues: Iterable[tuple[str, Value]]) -> None:
        self._values: dict[tuple[bool, Words], list[tuple[bool, Value]]] = defaultdict(list)
        self._longest: dict[str, int] = defaultdict(int)
        for cue, value in cues:
            is_exact = cue != cue.lower()
            if words := _words(cue)[0 if is_exact else 1]:
                self._values[is_exact, words].append((cue.startswith("^"), value))
                first = singular(words[0]) if is_exact else words[0]
                self._longest[first] = max(self._longest[first], len(words))

    def find(self, name: str) -> Iterator[tuple[str, Value]]:
        """The longest cue takes its words, so "table tennis" is no cue for tennis.

        Where people are from says nothing about what they are, and is not searched.
        """
        written, folded = _words(_SAYS_NOTHING.sub("", name))
        first_phrase = next(
            (n for n, word in enumerate(written) if n and word in listed("prepositions")),
            len(written),
        )
        start = 0
        while start < len(written):
            step = 1
            for length in range(self._longest.get(folded[start], 0), 0, -1):
                span = slice(start, start + length)
                keys = (True, written[span]), (False, folded[span])
                found = [pair for key in keys for pair in self._values.get(key, ())]
                if values := [v for leading, v in found if start < first_phrase or not leading]:
                    yield from ((" ".join(written[span]), value) for value in values)
                    step = length
                    break
            start += step
