"""Two names set side by side, word by word."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from slhcat_kg.language.name_index import Name, WordWeights
from slhcat_kg.language.normal_form import Words
from slhcat_kg.language.similarity import INEXACT, REORDERED
from slhcat_kg.match.differences import Differences
from slhcat_kg.match.names import EXACT, Kind, Names, without_tag
from slhcat_kg.match.thesaurus import How, Link, Thesaurus

_INVERTED = re.compile(r"(?i)[\s_](of|for|in|to|and)[\s_]|,|\d")
_INITIAL = Link(0.85, How.FORM)


class Comparison(NamedTuple):
    score: float  # from 0 to 1. It picks the pairs that are worth the model's time
    overlap: float  # the same, whatever the kinds of the names
    names: tuple[Name, Name]
    links: Sequence[tuple[str, str, Link]] = ()  # words that stand for each other
    left: tuple[Words, Words] = ((), ())  # the words of each that nothing in the other answers

    @property
    def is_equal(self) -> bool:
        return self.overlap == 1

    @property
    def is_reordered(self) -> bool:
        """A lobe of lung is a lung lobe, but a team sport is no sports team."""
        one, other = self.names
        keeps_head = one.words[-1] == other.words[-1] or _INVERTED.search(
            one.text + " " + other.text
        )
        return self.overlap == REORDERED and bool(keeps_head)

    @property
    def difference(self) -> tuple[Words, Words]:
        """The words that only one of the names has, linked or not."""
        ours = [*self.left[0], *(word for word, _, _ in self.links)]
        theirs = [*self.left[1], *(word for _, word, _ in self.links)]
        return tuple(sorted(ours)), tuple(sorted(theirs))


class Vocabulary:
    """All that is known of the words of two ontologies."""

    def __init__(self, names: tuple[Names, Names]) -> None:
        weights = WordWeights(some for side in names for some in side.values())
        self.weight = cache(weights)
        self.differences = Differences(_things(names))
        self.thesaurus = Thesaurus(weights.counts, self.differences)

    def compare(self, one: Name, other: Name) -> Comparison:
        """The overlap is the weight of the words that answer each other, as a share of all."""
        trust, names = one.trust * other.trust, (one, other)
        # Where both have a note, the notes count: "Mercury (planet)" is not "Mercury (element)".
        if Kind.BARE in (one.kind, other.kind) and all(
            without_tag(n.text) != n.text for n in names
        ):
            return Comparison(0, 0, names, left=(one.words, other.words))
        if not one.keys.isdisjoint(other.keys):
            return Comparison(trust, 1, names)
        ours, theirs = _without(one.words, other.words), _without(other.words, one.words)
        if not set(ours + theirs) - {"to"}:
            return Comparison(trust * REORDERED, REORDERED, names)
        weight, links = self.weight, []
        if ours and theirs:
            for name, wholes, parts in (one, ours, theirs), (other, theirs, ours):
                if len(parts) > 1:
                    _drop_compounds(wholes, parts)
                    _drop_acronyms(name.text, wholes, parts)
        total = sum(map(weight, one.words + other.words))
        lost = 0.0
        for link, a, b in sorted(self._links(ours, theirs, names), reverse=True):
            if a in ours and b in theirs:
                ours.remove(a)
                theirs.remove(b)
                links.append((a, b, link))
                lost += (1 - link.likeness) * (weight(a) + weight(b))
        lost += sum(map(weight, ours + theirs))
        overlap = INEXACT * (1 - lost / total)
        return Comparison(trust * overlap, overlap, names, links, (tuple(ours), tuple(theirs)))

    def _links(
        self, ours: list[str], theirs: list[str], names: tuple[Name, Name]
    ) -> Iterator[tuple[Link, str, str]]:
        for a in ours:
            kin = self.thesaurus.kin(a)
            for b in theirs:
                if a[0] != b[0] and b not in kin:  # as for nearly all
                    continue
                if link := self.thesaurus.link(a, b):
                    yield link, a, b
                elif _is_initial(a, b, names[0]) or _is_initial(b, a, names[1]):
                    yield _INITIAL, a, b


def _is_initial(letter: str, word: str, name: Name) -> bool:
    """As in "T2" for the second thoracic vertebra."""
    if len(letter) > 1 or len(word) < 4:
        return False
    return any(a == letter and b.isdigit() for a, b in pairwise(name.words))


def _without(words: Words, others: Words) -> list[str]:
    left = list(words)
    for word in others:
        if word in left:
            left.remove(word)
    return left


def _drop_compounds(wholes: list[str], parts: list[str]) -> None:
    """Takes out "brainstem" from the first, and "brain" and "stem" from the second."""
    for a, b in list(pairwise(parts)):
        if a + b in wholes and a != b and a in parts and b in parts and (a + b).isalpha():
            wholes.remove(a + b)
            parts.remove(a)
            parts.remove(b)


def _drop_acronyms(text: str, wholes: list[str], parts: list[str]) -> None:
    """Takes out "PC" from the first, and "program" and "committee" from the second."""
    most = len(parts)
    for word in [word for word in wholes if 1 < len(word) <= most and word.upper() in text]:
        if (start := "".join(part[0] for part in parts).find(word)) >= 0 and word.isalpha():
            wholes.remove(word)
            del parts[start : start + len(word)]


def _things(names: tuple[Names, Names]) -> Iterator[dict[int, list[Words]]]:
    """Two classes are taken for one thing if each is the other's only namesake."""
    kinds = EXACT - {Kind.BARE}
    exact = [{i: [n for n in some if n.kind in kinds] for i, some in s.items()} for s in names]
    owners = defaultdict(set)
    for iri, some in exact[1].items():
        for name in some:
            owners[min(name.keys)].add(iri)
    namesakes = {
        iri: {other for name in some for other in owners.get(min(name.keys), ())}
        for iri, some in exact[0].items()
    }
    claims = Counter(other for others in namesakes.values() for other in others)
    for iri, others in namesakes.items():
        thing = {0: [name.words for name in exact[0][iri]]}
        if len(others) == 1 and claims[other := min(others)] == 1:
            thing[1] = [name.words for name in exact[1].pop(other)]
        yield thing
    yield from ({1: [name.words for name in some]} for some in exact[1].values())
