"""The mappings that the latest `impact` found at risk."""

from collections import defaultdict
from collections.abc import Mapping as Map
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyoxigraph import NamedNode

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Mapping, Statement
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.risk import Action
from slhcat_kg.model.verdicts import version_of
from slhcat_kg.model.vocabulary import LABEL, SUBCLASS_OF
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.ontology.facts import ontology_in
from slhcat_kg.store.reader import Reader

_SIDES = "source", "target"


class Risk(NamedTuple):
    mapping: Statement
    risk: float
    reason: str
    suggestion: str
    action: Action
    options: Sequence[Statement]


@dataclass(frozen=True)
class RiskList:
    key: str
    rows: Sequence[Risk]  # the highest first
    versions: tuple[str, ...]  # of the new releases
    assessed: Map[Statement, Sequence[str]]  # every mapping, with its retired ends' successors
    negated: Map[Statement, Mapping]  # the alignment's rows with Not, by their claims

    @staticmethod
    def key_of(reader: Reader) -> str:
        comparison = reader.catalog.latest_comparison
        if comparison is None or "risks" not in comparison.roles:
            hint = "run `slhcat-kg impact` with this store; without files, it runs an example"
            raise InputError("the store holds no result of `impact`", hint=hint)
        stored = reader.catalog.graphs
        if any(stored[iri].revision != was for iri, was in comparison.input_revisions.items()):
            raise InputError("a release has changed since `impact` ran", hint="run it again")
        return stored[comparison.roles["risks"]].revision

    @classmethod
    def read(cls, reader: Reader) -> "RiskList":
        options: dict[tuple[Statement, float, str, str, Action], set[Statement]] = defaultdict(set)
        for row in _graphs(reader, "risks").rows("results/at-risk"):
            risk = Statement(*row[:3]), float(row[3]), row[4], row[5], Action(row[6])
            options[risk] |= {Statement(*row[7:])} if row[7] else set()
        rows = [Risk(*risk, sorted(offered)) for risk, offered in options.items()]
        assessed: dict[Statement, list[str]] = defaultdict(list)
        for *mapping, successor in _graphs(reader, "risks").rows("results/assessed"):
            assessed[Statement(*mapping)] += filter(None, [successor])
        negated = (Mapping(*row) for row in _graphs(reader, "alignment").rows("results/rejected"))
        loaded = [reader.catalog.graphs[_graphs(reader, f"{s}-new").iris[0]] for s in _SIDES]
        return cls(
            cls.key_of(reader),
            sorted(rows, key=lambda row: (-row.risk, row.mapping)),
            tuple(version_of(record.files) for record in loaded),
            dict(assessed),
            {row.claim: row for row in negated},
        )


def releases_of(reader: Reader, iri: str) -> list[Ontology]:
    """The old and the new release of the ontology that has the entity."""
    pairs = [(_graphs(reader, f"{s}-old"), _graphs(reader, f"{s}-new")) for s in _SIDES]
    node = NamedNode(iri)
    # One ontology may declare the other's classes, in order to link to them.
    graphs = max(
        pairs,
        key=lambda pair: [
            any(g.has(node, link) for g in pair) for link in (LABEL, SUBCLASS_OF, None)
        ],
    )
    return list(map(ontology_in, graphs))


def _graphs(reader: Reader, role: str) -> Graphs:
    assert reader.catalog.latest_comparison is not None
    return Graphs(reader.database, [reader.catalog.latest_comparison.roles[role]])
