"""Values that nearly all members share: those of one category, or of all that mention one thing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from slhcat_kg.enrich.candidates import (
    MIN_MEMBERS,
    NEARLY_ALL,
    Basis,
    Candidate,
)
from slhcat_kg.enrich.conflicts import Conflicts
from slhcat_kg.enrich.knowledge import Claim, Knowledge
from slhcat_kg.enrich.mentions import Mention
from slhcat_kg.enrich.names import PROPER, SLOT
from slhcat_kg.enrich.properties import MIN_COVERAGE, Property
from slhcat_kg.enrich.records import Record
from slhcat_kg.enrich.values import ANY

_Key = tuple[str, str, str]
_UNTRIED = 0.6  # the agreement to expect of a shared value, before the members are counted
_MIN_USES = 10  # subjects that have an implied value
_MIN_WEIGHT = 2  # of the other categories that show what a mention implies


def shared(knowledge: Knowledge) -> Iterator[Candidate]:
    """Also those that fall short by one member. Calibration needs them, as the misses."""
    for category, by_property in knowledge.counts.items():
        for iri, counts in by_property.items():
            for value, having in counts.items() if counts[ANY] >= MIN_MEMBERS else ():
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
        alike: dict[_Key, dict[str, None]] = defaultdict(dict)
        for category in knowledge.counts:
            for key in filter(None, (self._key(category, one) for one in mentions[category])):
                alike[key][category] = None
        self._implied = {
            key: list(self._shared_by(list(categories)))
            for key, categories in alike.items()
            if len(categories) > _MIN_WEIGHT
        }
        self._implying = {key[1] for key, implied in self._implied.items() if implied}

    def candidates(self, category: str, mentions: Sequence[Mention]) -> Iterator[Candidate]:
        target = self._knowledge.categories[category].target
        for mention in mentions:
            key = self._key(category, mention) if mention.value in self._implying else None
            for iri, value, whole, coverage in self._implied.get(key, ()) if key else ():
                if target not in self._properties[iri].usual_in:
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
                # A few members that are in all these categories are no evidence, and nor is
                # a value that most things have.
                about = self._properties[iri]
                if not _MIN_USES <= about.uses[value] <= 0.6 * len(about.facts):
                    continue
                record = Record()
                for counts in some:
                    record.add(counts.get(value, 0), counts[ANY])
                if record.agreeing >= NEARLY_ALL * (record.weight - 1):
                    yield iri, value, record, self._knowledge.coverage.of(iri, categories)
