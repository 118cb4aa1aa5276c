"""Writing a run's mappings and reasons into the store, and reading mappings back."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol

from pyoxigraph import BlankNode, Literal, NamedNode

from slhcat_kg.formats.mappings import owl
from slhcat_kg.model.iris import search_key
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.prediction import Decision, Evidence
from slhcat_kg.model.vocabulary import term
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.draft import Draft
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.threads import load_in_parallel

PHRASE_SEPARATOR = "\n"
_FEW = 400_000  # mappings, above which one load takes both cores and memory enough


class Case(Protocol):
    """A source class, and what became of it."""

    @property
    def iri(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def phrases(self) -> Sequence[str]: ...
    @property
    def evidence(self) -> Sequence[Evidence]: ...
    @property
    def decision(self) -> Decision | None: ...


def add_results(
    draft: Draft,
    run: Run,
    mappings: Sequence[Mapping],
    cases: Iterable[Case],
    mended: Iterable[tuple[str, str]] = (),
    revision: str = "",
) -> None:
    content = {
        "mappings": owl.statements(mappings),
        "evidence": _reasons(cases),
        "repairs": (owl.edge(child, "rdfs:subClassOf", parent) for child, parent in mended),
    }
    jobs = [
        partial(draft.add_statements, run.namespace + role, statements, revision)
        for role, statements in content.items()
    ]
    if len(mappings) < _FEW:
        load_in_parallel(jobs)
    else:
        for job in jobs:
            job()


def remove_results(draft: Draft, run: Run, classes: Iterable[str]) -> None:
    """Those of a few classes. `add_results` must follow, even if it has nothing to add."""
    mappings, evidence = (NamedNode(run.namespace + role) for role in ("mappings", "evidence"))
    find = draft.database.quads_for_pattern

    def remove(subject: Any, graph: NamedNode) -> list[Any]:
        quads = list(find(subject, None, None, graph))
        for quad in quads:
            draft.database.remove(quad)
        return [quad.object for quad in quads]

    draft.settle()
    reasons = set()
    for node in map(NamedNode, classes):
        axioms = [quad.subject for quad in find(None, term("owl:annotatedSource"), node, mappings)]
        for subject in (node, *axioms):
            remove(subject, mappings)
        reasons |= {value for value in remove(node, evidence) if isinstance(value, BlankNode)}
    for reason in reasons:
        if next(find(None, None, reason, evidence), None) is None:
            remove(reason, evidence)


def stored_mappings(graphs: Graphs, iri: str | None = None) -> list[Mapping]:
    rows = graphs.rows("results/mappings", **({"class": NamedNode(iri)} if iri else {}))
    return [
        Mapping(subject, Relation(relation), target, float(confidence), method=method)
        for subject, relation, target, confidence, method in sorted(rows, key=_firmest_first)
    ]


def _firmest_first(row: Sequence[str]) -> tuple[str, bool, str]:
    subject, relation, target, *_ = row
    return subject, relation == Relation.CLOSE, target


def _reasons(cases: Iterable[Case]) -> Iterator[str]:
    """Thousands of classes have the same reasons, and share one node for each."""
    nodes: dict[tuple[Evidence | Decision, str], str] = {}
    for case in cases:
        assert case.decision is not None
        said = [f"slhcat:name {Literal(search_key(case.name))}"]
        if case.phrases:
            said.append(f"slhcat:rootPhrases {Literal(PHRASE_SEPARATOR.join(case.phrases))}")
        root_word = case.phrases[-1] if case.phrases else ""
        reasons: list[tuple[Evidence | Decision, str]] = [(case.decision, root_word)]
        for key in reasons + [(found, found.phrase) for found in case.evidence]:
            if (node := nodes.get(key)) is None:
                node = nodes[key] = f"_:r{len(nodes)}"
                fields = (f"slhcat:{name} {value}" for name, value in _fields(*key).items())
                yield f"{node} {' ; '.join(fields)} .\n"
            said.append(f"slhcat:{'decision' if key is reasons[0] else 'evidence'} {node}")
        yield f"{NamedNode(case.iri)} {' ; '.join(said)} .\n"


def _fields(reason: Evidence | Decision, phrase: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"reason": Literal(reason.reason)}
    if phrase:
        fields["phrase"] = Literal(phrase)
    if isinstance(reason, Evidence):
        fields |= {"suggests": NamedNode(reason.target)} if reason.target else {}
        return fields | {"source": Literal(reason.source), "score": Literal(float(reason.score))}
    if reason.target is None:
        return fields | {"unmapped": Literal(reason.method)}
    return fields | {
        "rule": Literal(reason.method),
        "chooses": NamedNode(reason.target),
        "score": Literal(round(float(reason.confidence), 3)),
    }
