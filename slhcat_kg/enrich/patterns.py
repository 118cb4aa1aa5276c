"""Which property each pattern of names implies, learned from the categories that have facts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from slhcat_kg.enrich.candidates import MIN_CATEGORIES, Basis, Candidate
from slhcat_kg.enrich.knowledge import Claim, Knowledge
from slhcat_kg.enrich.mentions import SIMILAR, YEAR, Mention
from slhcat_kg.enrich.names import SLOT, Pattern
from slhcat_kg.enrich.properties import MIN_COVERAGE, Property
from slhcat_kg.enrich.records import Qualifiers, Record
from slhcat_kg.enrich.values import ANY
from slhcat_kg.model.iris import vocabulary_of

_Key = tuple[str, ...]
_UNTRIED = 0.2  # the agreement to expect of a pattern that nothing is known about
_MIN_AGREEMENT, _FOR_AXIOM, _LEAD = 0.35, 0.5, 0.15
_MIN_MEMBERS = 4  # that agree, in other categories
_FOR_SHORTENED, _FOR_AMBIGUOUS = 3, 10  # categories
_RARE = 0.02  # a coverage too low even for a tendency


class _Implied(NamedTuple):
    """A property that a pattern may imply."""

    property: str
    records: list[Record]  # the widest first
    coverage: float
    agreement: float
    is_tried: bool  # with this very pattern, and not only with its frame


class Patterns:
    """A rare pattern leans on those with its frame and its class, if its other words allow."""

    def __init__(
        self,
        knowledge: Knowledge,
        properties: Mapping[str, Property],
        mentions: Mapping[str, Sequence[Mention]],  # of the categories with facts or restrictions
    ) -> None:
        self._knowledge, self._properties = knowledge, properties
        self._stated: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for category, iri, value in knowledge.stated:
            self._stated[category].add((iri, value))
        self._records: dict[_Key, dict[str, Record]] = defaultdict(lambda: defaultdict(Record))
        alike: dict[_Key, list[str]] = defaultdict(list)
        self._coverage = cache(lambda iri, key: knowledge.coverage.of(iri, alike[key]))
        self._described, self._qualifiers = set(mentions), Qualifiers()
        self._promising, self._held = cache(self._promising_for), cache(self._held_for)
        for category, some in mentions.items():
            target = knowledge.categories[category].target
            # A similar name was found by way of the members, so they would always agree.
            for mention in (one for one in some if one.form != SIMILAR):
                counts = self._counts(category, mention)
                for iri, (having, _) in counts.items():
                    self._qualifiers.add(mention.pattern, iri, having)
                for key in _keys(mention.pattern, mention.form, target):
                    alike[key].append(category)
                    for iri, (having, known) in counts.items():
                        self._records[key][iri].add(having, known)

    def candidates(self, category: str, mentions: Sequence[Mention]) -> Iterator[Candidate]:
        target = self._knowledge.categories[category].target
        for mention in mentions:
            if promising := self._promising(mention.pattern, mention.form, target):
                yield from self._candidates(category, mention, promising)

    def _candidates(
        self, category: str, mention: Mention, promising: Sequence[_Implied]
    ) -> Iterator[Candidate]:
        (pattern, form, *_), is_empty = mention, category not in self._knowledge.members
        own = self._counts(category, mention) if category in self._described else {}
        for iri, records, coverage, agreement, is_tried in promising:
            # Without members only an axiom is of use, and none of these would be sure enough.
            if is_empty and (agreement < _FOR_AXIOM or coverage < MIN_COVERAGE):
                continue
            uses = self._properties[iri].uses
            if is_empty and uses and form != YEAR and mention.value not in uses:
                continue
            value = self._value(iri, mention)
            if value is None or not self._properties[iri].takes(value):
                continue
            if iri in own and form != SIMILAR:
                records = [record.without(*own[iri]) for record in records]
                agreement = _agreement(records)
            last = records[-1]
            # Its own members may vouch for a pattern that is rare.
            categories = max(last.categories, records[0].categories * (iri in own))
            is_vouched = own.get(iri, (0, 0))[0] > 0
            if categories >= MIN_CATEGORIES and (is_vouched or _suffices(last, is_tried, mention)):
                claim, is_similar = Claim(category, iri, value), form == SIMILAR
                is_of_frame = not is_tried or categories > last.categories
                yield Candidate(
                    claim,
                    Basis.PATTERN,
                    agreement,
                    last.weight,
                    categories,
                    pattern.text,
                    pattern.frame if is_of_frame else pattern.text,
                    is_similar=is_similar,
                    coverage=coverage,
                )

    def _promising_for(self, pattern: Pattern, form: str, target: str | None) -> list[_Implied]:
        keys, found = _keys(pattern, form, target), []
        if not (held := dict.fromkeys([*self._held(keys[0]), *self._held(keys[1])])):
            return []
        tables = [self._records.get(key, {}) for key in keys]
        for iri in held:
            records = [table[iri] for table in tables if iri in table]
            if (agreement := _agreement(records)) >= _MIN_AGREEMENT:
                is_tried = iri in tables[1]
                if (coverage := self._coverage(iri, keys[is_tried])) >= _RARE:
                    found.append(_Implied(iri, records, coverage, agreement, is_tried))
        # Directors often produce their films, but "directed by" has a property that fits better.
        best: dict[str, float] = defaultdict(float)
        for iri, _, coverage, agreement, _ in found:
            if coverage >= MIN_COVERAGE:
                best[vocabulary_of(iri)] = max(best[vocabulary_of(iri)], agreement)
        return [
            one
            for one in found
            if one.agreement >= best[vocabulary_of(one.property)] - _LEAD
            and self._qualifiers.are_shown(pattern, one.property)
        ]

    def _held_for(self, key: _Key) -> list[str]:
        """The properties that agree often enough here. No other can with a second record."""
        records = self._records.get(key, {}).items()
        return [iri for iri, one in records if one.agreeing >= _MIN_AGREEMENT * one.weight]

    def _counts(self, category: str, mention: Mention) -> dict[str, tuple[int, int]]:
        """By property, how many members have the mention as their value, and how many have any.

        A value that a property never has may only be spelt otherwise, so it says nothing.
        The source's own restriction counts as one member.
        """
        found, is_year = {}, mention.form == YEAR
        for iri, counts in self._knowledge.counts.get(category, {}).items():
            about = self._properties[iri]
            if is_year:
                if year := about.year(mention.value):
                    found[iri] = counts.get(year, 0), counts[ANY]
            elif mention.value in about.uses:
                found[iri] = counts.get(mention.value, 0), counts[ANY]
        for iri, value in sorted(self._stated.get(category, ())):
            having, known = found.get(iri, (0, 0))
            found[iri] = having + (value == self._value(iri, mention)), known + 1
        return found

    def _value(self, iri: str, mention: Mention) -> str | None:
        return self._properties[iri].year(mention.value) if mention.form == YEAR else mention.value


def _keys(pattern: Pattern, form: str, target: str | None) -> tuple[_Key, _Key]:
    """Without a class, only the noun for the members tells their kind."""
    form = SLOT if form == SIMILAR else form
    return (pattern.frame, form, target or pattern.head), (pattern.text, form)


def _suffices(record: Record, is_tried: bool, mention: Mention) -> bool:
    """Whether other categories are evidence enough, without the category's own members.

    A way to shorten names is learned from two categories, so those always agree. Scotland is
    short for its football team in "Scotland international footballers", and in few other patterns.
    """
    if mention.is_ambiguous:
        return is_tried and record.categories >= _FOR_AMBIGUOUS
    if mention.is_shortened and record.categories < _FOR_SHORTENED:
        return False
    return record.members >= _MIN_MEMBERS


def _agreement(records: Sequence[Record]) -> float:
    agreement = _UNTRIED
    for record in records:
        agreement = record.agreement(agreement)
    return agreement
