"""Values that nearly all members share: those of one category, or of all that mention one thing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from slhcat_kg.enrich.candidates import (
    MIN_MEMBERS,
    NEARLY_ALL,
    Basis,
    Candidate,
)
from slhcat_kg.enrich.conflicts import Conflicts
from slhcat_kg.enrich.knowledge import Claim, Knowledge
from slhcat_kg.enrich.mentions import Mention
from slhcat_kg.enrich.names import PROPER, SLOT, Pattern
from slhcat_kg.enrich.properties import MIN_COVERAGE, Property
from slhcat_kg.enrich.records import Qualifiers, Record
from slhcat_kg.enrich.values import ANY

_Key = tuple[str, str, str]
_UNTRIED = 0.6  # the agreement to expect of a shared value, before the members are counted
_MIN_HAVING = 6  # different members that have an implied value
_MIN_SHARE = 0.3  # of all members. Fewer may be known only because they have the value
_MIN_WEIGHT = 2  # of the other categories that show what a mention implies


def shared(knowledge: Knowledge) -> Iterator[Candidate]:
    """Also those that fall short by one member. Calibration needs them, as the misses."""
    for category, by_property in knowledge.counts.items():
        least = max(MIN_MEMBERS, _MIN_SHARE * len(knowledge.members.get(category, ())))
        for iri, counts in by_property.items():
            for value, having in counts.items() if counts[ANY] >= least else ():
                if value != ANY and having >= NEARLY_ALL * (counts[ANY] - 1):
                    claim, coverage = (
                        Claim(category, iri, value),
                        knowledge.coverage.of(iri, [category]),
                    )
                    if coverage >= MIN_COVERAGE:
                        yield Candidate(claim, Basis.SHARED, _UNTRIED, coverage=coverage)


class Implications:
    """Settlements "in Texas" are in the United States, so those of "Ghost towns in Texas" are."""

    def __init__(
        self,
        knowledge: Knowledge,
        properties: Mapping[str, Property],
        mentions: Mapping[str, Sequence[Mention]],
        conflicts: Conflicts,
    ) -> None:
        self._branch = conflicts.branch
        self._knowledge, self._properties = knowledge, properties
        alike: dict[_Key, dict[str, Pattern]] = defaultdict(dict)
        for category in knowledge.counts:
            for mention in mentions[category]:
                if key := self._key(category, mention):
                    alike[key][category] = mention.pattern
        self._implied = {
            key: list(self._shared_by(list(categories)))
            for key, categories in alike.items()
            if len(categories) > _MIN_WEIGHT
        }
        self._implying = {key[1] for key, implied in self._implied.items() if implied}
        self._qualifiers = Qualifiers()
        self._shown: set[tuple[str | None, str, str]] = set()  # a class, a property and a value
        for key, implied in self._implied.items():
            for (iri, value, *_), (category, pattern) in product(implied, alike[key].items()):
                if having := knowledge.count(Claim(category, iri, value))[0]:
                    self._qualifiers.add(pattern, iri, having)
                    self._shown.add((knowledge.categories[category].target, iri, value))

    def candidates(self, category: str, mentions: Sequence[Mention]) -> Iterator[Candidate]:
        target = self._knowledge.categories[category].target
        for mention in mentions:
            key = self._key(category, mention) if mention.value in self._implying else None
            for iri, value, whole, coverage in self._implied.get(key, ()) if key else ():
                is_shown = (target, iri, value) in self._shown
                if not (is_shown and self._qualifiers.are_shown(mention.pattern, iri)):
                    continue
                claim = Claim(category, iri, value)
                rest = whole.without(*self._knowledge.count(claim))
                if rest.weight >= _MIN_WEIGHT and rest.agreeing >= NEARLY_ALL * rest.weight:
                    evidence = rest.agreement(_UNTRIED), rest.weight, rest.categories
                    about = mention.pattern.text, self._knowledge.name_of(mention.value)
                    yield Candidate(claim, Basis.IMPLIED, *evidence, *about, coverage=coverage)

    def _key(self, category: str, mention: Mention) -> _Key | None:
        target = self._knowledge.categories[category].target
        # "in Texas", also in "in Bexar County, Texas"
        *joint, last = mention.pattern.frame.replace(f"{PROPER[1]} {SLOT}", SLOT).split()
        if target and mention.form == last == SLOT and joint and joint[-1] not in PROPER:
            return " ".join(joint), mention.value, self._branch(target)
        return None

    def _shared_by(self, categories: Sequence[str]) -> Iterator[tuple[str, str, Record, float]]:
        tables = defaultdict(list)
        for by_property in map(self._knowledge.counts.__getitem__, categories):
            for iri, counts in by_property.items():
                tables[iri].append(counts)
        for iri, some in tables.items():
            if len(some) <= _MIN_WEIGHT:
                continue
            # A value that nearly all have is a usual one in one of the first few.
            usual = {v for c in some[:3] for v, n in c.items() if 2 * n > c[ANY] and v != ANY}
            for value in sorted(usual):
                about = self._properties[iri]
                # A value that most things have is no evidence.
                if not _MIN_HAVING <= about.uses[value] <= 0.6 * len(about.facts):
                    continue
                record = Record()
                for counts in some:
                    record.add(counts.get(value, 0), counts[ANY])
                if record.agreeing < NEARLY_ALL * (record.weight - 1):
                    continue
                # Nor are a few members that are in all these categories.
                members = set().union(*map(self._knowledge.members.__getitem__, categories))
                having = sum(value in about.facts.get(member, ()) for member in members)
                coverage = self._knowledge.coverage.of(iri, categories)
                if having >= _MIN_HAVING and coverage >= MIN_COVERAGE:
                    yield iri, value, record, coverage
