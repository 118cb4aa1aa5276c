"""Writing a run's mappings and reasons into the store, and reading mappings back."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from slhcat_kg.formats import owl
from slhcat_kg.model.mapping import Decision, Evidence, Mapping, Relation
from slhcat_kg.model.vocabulary import SUBCLASS_OF, term
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.draft import Draft
from slhcat_kg.store.graphs import Graphs

PHRASE_SEPARATOR = "\n"
_NAME, _PHRASES = term("slhcat:name"), term("slhcat:rootPhrases")
_DECISION, _EVIDENCE = term("slhcat:decision"), term("slhcat:evidence")


class Case(Protocol):
    """A source class, and what became of it."""

    iri: str
    name: str
    phrases: tuple[str, ...]
    evidence: list[Evidence]
    decision: Decision | None


def write_results(
    draft: Draft,
    run: Run,
    mappings: Sequence[Mapping],
    cases: Iterable[Case],
    mended: Iterable[tuple[str, str]] = (),
) -> None:
    [mappings_graph], [evidence_graph] = run.graphs("mappings"), run.graphs("evidence")
    [repairs_graph] = run.graphs("repairs")
    draft.add(mappings_graph, owl.statements(mappings))
    draft.add(evidence_graph, _reasons(cases))
    draft.add(repairs_graph, (Triple(NamedNode(a), SUBCLASS_OF, NamedNode(b)) for a, b in mended))


def read_mappings(graphs: Graphs, iri: str | None = None) -> list[Mapping]:
    rows = graphs.rows("results/mappings", **({"class": NamedNode(iri)} if iri else {}))
    return [
        Mapping(subject, Relation(relation), target, float(confidence), method)
        for subject, relation, target, confidence, method in sorted(rows)
    ]


def search_key(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def _reasons(cases: Iterable[Case]) -> Iterator[Triple]:
    """Thousands of classes have the same reasons, and share one node for each."""
    nodes: dict[Evidence | Decision, BlankNode] = {}
    for case in cases:
        assert case.decision is not None
        subject = NamedNode(case.iri)
        yield Triple(subject, _NAME, Literal(search_key(case.name)))
        if case.phrases:
            yield Triple(subject, _PHRASES, Literal(PHRASE_SEPARATOR.join(case.phrases)))
        reasons: list[Evidence | Decision] = [case.decision, *case.evidence]
        for reason in reasons:
            if reason not in nodes:
                node = nodes[reason] = BlankNode()
                for name, value in _fields(reason).items():
                    yield Triple(node, term(f"slhcat:{name}"), value)
            yield Triple(
                subject, _DECISION if reason is case.decision else _EVIDENCE, nodes[reason]
            )


def _fields(reason: Evidence | Decision) -> dict[str, Any]:
    fields: dict[str, Any] = {"reason": Literal(reason.reason)}
    if isinstance(reason, Decision):
        return fields | {"rule" if reason.target else "unmapped": Literal(reason.method)}
    if reason.target:
        fields["suggests"] = NamedNode(reason.target)
    if reason.phrase:
        fields["phrase"] = Literal(reason.phrase)
    return fields | {"source": Literal(reason.source), "score": Literal(float(reason.score))}
