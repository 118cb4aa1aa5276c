"""The latest run in memory: what lists, counts and the queue need, which no query gives in time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from collections.abc import Mapping as Map
from dataclasses import dataclass
from sys import intern
from typing import NamedTuple

from slhcat_kg.align.own_labels import LABELLED
from slhcat_kg.model.iris import name_from_iri, search_key
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.prediction import Unmapped
from slhcat_kg.model.progress import stage
from slhcat_kg.model.verdicts import NO_TERM, version_of
from slhcat_kg.review.tally import Tally
from slhcat_kg.review.targets import Targets
from slhcat_kg.store.catalog import INPUT_ROLES
from slhcat_kg.store.labels import read_labels
from slhcat_kg.store.reader import Reader
from slhcat_kg.store.results import stored_mappings
from slhcat_kg.store.target import read_target

_WORTH_ASKING = Unmapped.NO_EVIDENCE, Unmapped.LOW_CONFIDENCE, Unmapped.REJECTED


class Outcome(NamedTuple):
    target: str | None
    relation: Relation
    confidence: float
    method: str  # or why there is no mapping
    reason: str
    phrase: str  # the root word, if the name has one


class Entry(NamedTuple):
    """A mapping, or a class without any."""

    iri: str
    label: str
    outcome: Outcome


class Group(NamedTuple):
    """Classes with one root word and one result. A class without a root word stands alone."""

    key: str
    target: str | None
    entries: Sequence[Entry]  # the least certain first


@dataclass(frozen=True)
class RunIndex:
    key: str
    entries: Sequence[Entry]  # by label
    names: Sequence[str]  # for each of them, to search in
    by_iri: Map[str, Sequence[Entry]]
    groups: Map[tuple[str, str | None], Group]
    targets: Targets
    tally: Tally
    annotations: Sequence[tuple[str, str]]
    versions: tuple[str, ...]
    is_matching: bool

    @staticmethod
    def key_of(reader: Reader) -> str:
        run = reader.latest_run()
        graphs = (*run.sources, run.target, *run.result_graphs)
        return "".join(reader.catalog.graphs[iri].revision[:8] for iri in graphs)

    @classmethod
    def read(cls, reader: Reader) -> "RunIndex":
        run = reader.latest_run()
        is_matching = run.is_matching
        with stage("Read the latest run"):
            named = sorted(
                ((search_key(e.label), e) for e in _entries(reader, is_matching)), key=_by_name
            )
        entries = [entry for _, entry in named]
        by_iri, groups = defaultdict(list), defaultdict(list)
        for entry in entries:
            by_iri[entry.iri].append(entry)
        for entry in sorted(entries, key=lambda entry: entry.outcome.confidence):
            target, _, _, method, _, phrase = entry.outcome
            if (target and method != LABELLED) or method in _WORTH_ASKING:
                groups[phrase or entry.iri, target].append(entry)
        outcomes = [entry.outcome for entry in entries]
        tally = Tally.of(
            len(by_iri),
            Counter((o.target, o.confidence, o.method) for o in outcomes if o.target),
            Counter(outcome.method for outcome in outcomes if not outcome.target),
        )
        stored = reader.catalog.graphs
        return cls(
            cls.key_of(reader),
            entries,
            [name for name, _ in named],
            dict(by_iri),
            {key: Group(*key, alike) for key, alike in groups.items()},
            Targets(read_target(reader.graphs("target")), tally.targets),
            tally,
            run.annotations,
            tuple(
                version_of(file for iri in run.graphs(role) for file in stored[iri].files)
                for role in INPUT_ROLES
            ),
            is_matching,
        )

    def lacks(self, verdict: Mapping) -> bool:
        """Whether a class that it is about has vanished. It may be written in either direction."""
        source, target = self.by_iri, self.targets.hierarchy
        if verdict.subject in source:
            return verdict.object not in target and verdict.object != NO_TERM
        return verdict.object not in source or verdict.subject not in target

    def search(self, text: str) -> Sequence[Entry]:
        """Those with all its words. The very name comes first, then the shorter names."""
        if found := self.by_iri.get(text.strip().strip("<>")):
            return found
        if not (wanted := search_key(text.removeprefix("Category:"))):
            return self.entries
        places: Sequence[int] = range(len(self.names))
        for word in set(wanted.split()):
            places = [place for place in places if word in self.names[place]]
        if not places and " " not in text and (words := name_from_iri(f"x:{text}")) != text:
            return self.search(words + " ")  # ProgramCommittee
        ranked = sorted(places, key=lambda p: (wanted not in self.names[p], len(self.names[p])))
        return [self.entries[place] for place in ranked]


def _by_name(named: tuple[str, Entry]) -> tuple[str, str, str]:
    name, entry = named
    return name, entry.iri, entry.outcome.target or ""


def _entries(reader: Reader, is_matching: bool) -> Iterator[Entry]:
    evidence = reader.graphs("evidence")
    outcomes = {
        node: Outcome(
            target and intern(target), Relation.SUBCLASS, float(score or 0), how, why, phrase or ""
        )
        for node, how, why, phrase, target, score in evidence.rows("results/outcomes")
    }
    decided = {iri: outcomes[node] for iri, node in evidence.rows("results/decided")}
    # A decision names one class and no relation, but `match` may give a class several partners.
    mappings = reader.graphs("mappings")
    special = {iri for iri, _ in mappings.rows("hierarchy/equivalents")}
    for iri, label in read_labels(reader.graphs("source"), decided).items():
        if not (decided[iri].target and (is_matching or iri in special)):
            yield Entry(iri, label.text, decided[iri])
            continue
        for m in stored_mappings(mappings, iri):
            outcome = Outcome(m.object, m.relation, m.confidence or 0, m.method, *decided[iri][-2:])
            yield Entry(iri, label.text, outcome)
