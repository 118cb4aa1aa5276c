"""Which differences between two names change the meaning, as the ontologies themselves show.

Two names of one class mean the same, and the names of two classes of one ontology do not. So
"gastric" can stand for "stomach" if classes have both "gastric X" and "stomach X", while "left"
cannot stand for "right", since "left X" and "right X" are always two classes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from slhcat_kg.language.normal_form import Words

_LONGEST_PHRASE, _LONGEST_NAME = 2, 12  # in words
_NAMES_COMPARED = 12


class Counts(NamedTuple):
    """How often a difference lay between the names of one class, and between those of two."""

    same: int
    different: int

    @property
    def share_same(self) -> float:
        return self.same / (self.same + self.different + 1)

    @property
    def share_different(self) -> float:
        return self.different / (self.same + self.different + 1)


class Differences:
    """Each name is kept as a phrase in a frame: "left" in "… lung", and nothing in "left lung".

    So memory grows with the number of names, though the counts are over all pairs of them.
    """

    def __init__(self, things: Iterable[Mapping[int, Iterable[Words]]]) -> None:
        """Each thing has its names in one ontology or in both, by the ontology's number."""
        self._frames: dict[Words, dict[Words, set[int]]] = defaultdict(dict)
        self._sides: list[frozenset[int]] = []
        self._counts: dict[tuple[Words, Words], Counts] = {}
        self.fillers: Counter[Words] = Counter()  # how many things have a name in each frame
        self.swaps: dict[str, set[str]] = defaultdict(set)
        self._uses: Counter[str] = Counter()
        self._omissions: Counter[str] = Counter()
        for number, thing in enumerate(things):
            self._sides.append(frozenset(thing))
            self._add(number, list(dict.fromkeys(n for names in thing.values() for n in names)))

    def between(self, one: Words, other: Words) -> Counts:
        """Of the sorted words that only one name has, and those that only the other has."""
        key = (one, other) if one < other else (other, one)
        if key not in self._counts:
            ours, theirs = self._frames.get(one, {}), self._frames.get(other, {})
            same = different = 0
            for frame in ours.keys() & theirs.keys():
                if ours[frame] & theirs[frame]:
                    same += 1
                else:
                    different += bool(self._sides_of(ours[frame]) & self._sides_of(theirs[frame]))
            self._counts[key] = Counts(same, different)
        return self._counts[key]

    def omitted(self, word: str) -> float:
        """Of the things that have a word in a name, the share that also have a name without it."""
        return self._omissions[word] / (self._uses[word] + 1)

    def _sides_of(self, things: Iterable[int]) -> set[int]:
        return {side for thing in things for side in self._sides[thing]}

    def _add(self, number: int, names: list[Words]) -> None:
        frames = set()
        for words in names:
            for phrase, frame in _framings(words):
                self._frames[phrase].setdefault(frame, set()).add(number)
                frames.add(frame)
        self.fillers.update(frames)
        bags = [frozenset(words) for words in names[:_NAMES_COMPARED]]
        self._uses.update(frozenset().union(*bags))
        omitted: set[str] = set()
        for one, other in combinations(bags, 2):
            if one < other or other < one:
                omitted |= one ^ other
            elif len(one - other) == len(other - one) == 1:
                a, b = one ^ other
                self.swaps[a].add(b)
                self.swaps[b].add(a)
        self._omissions.update(omitted)


def _framings(words: Words) -> Iterator[tuple[Words, Words]]:
    yield (), tuple(sorted(words))
    if len(words) <= _LONGEST_NAME:
        for size in range(1, _LONGEST_PHRASE + 1):
            for start in range(len(words) - size + 1):
                end = start + size
                yield tuple(sorted(words[start:end])), tuple(sorted(words[:start] + words[end:]))
