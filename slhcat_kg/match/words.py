"""Which words can stand for which: by their form, WordNet and the ontologies' own synonyms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations

from slhcat_kg.language import wordnet
from slhcat_kg.language.name_index import Name
from slhcat_kg.language.normal_form import Words, words_of

_DERIVED, _SYNONYM, _MISSPELT = 0.9, 0.85, 0.85
_ENDINGS = re.compile(
    r"|a|e|i|o|y|al|an|ar|ic|is|on|um|us|ary|eal|eum|eus|ia|ial|ian|ine|ium|ous|eous|ical|ular|ed|ing"
)
_SHORTEST_STEM = 4
_SHORTEST_PART = 3
_LONGEST_COMPOUND = 40


class Thesaurus:
    def __init__(self, classes: Iterable[Iterable[Name]], uses: Counter[str]) -> None:
        """`uses` says how many of the classes have a word in their names."""
        swaps: Counter[tuple[str, str]] = Counter()
        drops: Counter[str] = Counter()
        self._uses = uses
        for names in classes:
            pairs = combinations((frozenset(name.words) for name in names), 2)
            differences = {(one - other, other - one) for one, other in pairs if one & other}
            swaps.update(
                {(min(a | b), max(a | b)) for a, b in differences if len(a) == len(b) == 1}
            )
            drops.update({min(a | b) for a, b in differences if len(a | b) == 1})
        self._kin: dict[str, dict[str, float]] = defaultdict(dict)
        for (one, other), count in swaps.items():
            if count > 1 and _is_plain(one) and _is_plain(other):
                share = count / min(uses[one], uses[other])
                self._relate(one, other, _SYNONYM if share >= 0.1 else 0.6)
        for word in uses:
            for other, likeness in _in_wordnet(word):
                self._relate(word, other, likeness)
        self._by_stem: dict[str, set[str]] = defaultdict(set)
        for word in filter(_is_plain, uses):
            for stem in _stems(word):
                self._by_stem[stem].add(word)
        for words in self._by_stem.values():
            for one, other in combinations(words, 2):
                self._relate(one, other, _DERIVED)
        # "Biceps" is also called "biceps muscle", so "muscle" may go without saying elsewhere too.
        self.optional = {
            word for word, count in drops.items() if count >= 3 and count >= uses[word] / 5
        }

    def kin(self, word: str) -> Mapping[str, float]:
        return self._kin.get(word, {})

    def likeness(self, one: str, other: str) -> float:
        return self.kin(one).get(other) or (_MISSPELT if _is_respelling(one, other) else 0)

    def _relate(self, one: str, other: str, likeness: float) -> None:
        if one != other and other in self._uses:
            for a, b in (one, other), (other, one):
                self._kin[a][b] = max(likeness, self._kin[a].get(b, 0))


def taken_apart(word: str, known: Set[str]) -> Words:
    """A run-together word as the fewest parts that are `known` or English, or else nothing."""
    if len(word) > _LONGEST_COMPOUND or wordnet.is_noun(word):
        return ()

    @cache
    def parts(rest: str) -> Words | None:
        splits = [
            (rest[:end], *more)
            for end in range(len(rest), 1, -1)
            if is_part(rest[:end]) and (more := parts(rest[end:]) if rest[end:] else ()) is not None
        ]
        return min(splits, key=oddness, default=None)

    def oddness(split: Words) -> tuple[int, int, int]:
        unknown = sum("".join(words_of(part)) not in known for part in split)
        return len(split), unknown, -min(map(len, split))

    def is_part(part: str) -> bool:
        if len(part) < _SHORTEST_PART or part == word:
            return part in ("of", "or")
        plain = "".join(words_of(part))
        return plain in known or wordnet.is_noun(plain) or wordnet.is_adjective(part)

    return words_of(" ".join(parts(word) or ()))


def _is_plain(word: str) -> bool:
    return len(word) > 2 and word.isalpha()


def _stems(word: str) -> Iterator[str]:
    ends = range(_SHORTEST_STEM, len(word) + 1)
    return (word[:end] for end in ends if _ENDINGS.fullmatch(word, end))


@cache
def _is_respelling(one: str, other: str) -> bool:
    """Words that start differently are often opposites: afferent and efferent, hypo and hyper."""
    if min(len(one), len(other)) < 7 or abs(len(one) - len(other)) > 1:
        return False
    alike = one[:4] == other[:4]
    return alike and SequenceMatcher(None, one, other).ratio() >= 0.9


def _in_wordnet(word: str) -> Iterator[tuple[str, float]]:
    if _is_plain(word):
        for related, likeness in (
            (wordnet.pertains_to(word), _DERIVED),
            (wordnet.synonyms(word), _SYNONYM),
        ):
            yield from (
                (words[0], likeness) for name in related if len(words := words_of(name)) == 1
            )
