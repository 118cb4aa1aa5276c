"""The stored form of a run: its predictions as graphs, which all that shows a run reads back."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from sys import intern
from typing import Any

from pyoxigraph import Literal, NamedNode

from slhcat_kg import __version__
from slhcat_kg.formats.mappings import owl
from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.model.iris import search_key
from slhcat_kg.model.labels import Label
from slhcat_kg.model.lookups import label_of
from slhcat_kg.model.mapping import Relation
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import (
    Candidate,
    Decision,
    Evidence,
    Prediction,
    Status,
    candidates_from,
)
from slhcat_kg.model.progress import stage
from slhcat_kg.store.catalog import INPUT_ROLES, Run
from slhcat_kg.store.reader import Reader
from slhcat_kg.store.transaction import Transaction

_PHRASE_SEPARATOR = "\n"
_FEW = 400_000  # mappings, above which one load takes both cores and memory enough
_STATUSES = {status.value: status for status in Status}  # each is stored in the place of a rule


def described(
    transaction: Transaction, run: Run, settings: str, decisions: Decisions | None
) -> Run:
    """With its header, which has no time and no folder, so that it is the same anywhere."""
    header = [("sssom:mapping_tool", "slhcat-kg"), ("sssom:mapping_tool_version", __version__)]
    for role, end in zip(INPUT_ROLES, ("subject", "object"), strict=True):
        files = [file for iri in run.graphs(role) for file in transaction.record(iri).files]
        versions = transaction.ontology(*run.graphs(role)).facts.versions()
        header += [(f"slhcat:{role}File", f"{file.name} sha256:{file.sha256}") for file in files]
        header += [(f"sssom:{end}_source_version", version) for version in versions]
    header.append(("slhcat:settings", settings))
    if decisions:
        header.append(("slhcat:decisionsFile", f"{decisions.path.name} sha256:{decisions.sha256}"))
    revisions = {iri: transaction.record(iri).revision for iri in (*run.sources, run.target)}
    return replace(run, input_revisions=revisions, annotations=header)


def add_results(
    transaction: Transaction, run: Run, alignment: Alignment, target: Ontology, revision: str = ""
) -> None:
    content = {
        "mappings": owl.statements(alignment.mappings),
        "evidence": _reasons(alignment.predictions),
        "repairs": (owl.edge(child, "rdfs:subClassOf", p) for child, p in target.mended_edges),
    }
    with stage("Stored the mappings and their evidence"):
        results = {run.namespace + role: statements for role, statements in content.items()}
        transaction.add(results, revision, at_once=len(alignment.mappings) < _FEW)


def read_predictions(reader: Reader, source: Ontology) -> list[Prediction]:
    """Those of the latest run. Of their evidence and root phrases, they have only the root word."""
    evidence = reader.graphs("evidence")
    decisions = {node: _decision(*row) for node, *row in evidence.rows("results/decisions")}
    special = {iri for (iri,) in reader.graphs("mappings").rows("results/more-than-a-subclass")}
    predictions = []
    for iri, node in evidence.rows("results/decided"):
        decision, root_word = decisions[node]
        label = source.labels.get(iri) or Label(label_of(source, iri))
        found = Prediction(iri, label.text, decision, (), root_word, label.language)
        predictions.append(_with_mappings(reader, found) if iri in special else found)
    return sorted(predictions, key=lambda prediction: prediction.iri)


def read_prediction(reader: Reader, iri: str) -> Prediction | None:
    """That of one class, with all its evidence."""
    graphs, bound = reader.graphs("evidence"), {"class": NamedNode(iri)}
    for _, node in graphs.terms("results/decided", **bound):
        [(_, *row)] = graphs.rows("results/decisions", decision=node)
        phrases = [text for _, text in graphs.rows("results/root-phrases", **bound)]
        evidence = [
            Evidence(source, target, float(score), why, phrase or "")
            for _, source, target, score, why, phrase in graphs.rows("results/evidence", **bound)
        ]
        label = label_of(reader.ontology("source"), iri)
        root_phrases = phrases[0].split(_PHRASE_SEPARATOR) if phrases else []
        decision = _decision(*row)[0]
        candidates = candidates_from(evidence, decision.target)  # for a store that has none
        for _, text in graphs.rows("results/candidates", **bound):
            candidates = tuple(map(Candidate._make, json.loads(text)))
        found = Prediction(iri, label, decision, evidence, root_phrases, candidates=candidates)
        return _with_mappings(reader, found)
    return None


def _decision(
    rule: str, reason: str, root_word: str | None, target: str | None, score: str | None
) -> tuple[Decision, tuple[str, ...]]:
    status = _STATUSES.get(rule, Status.PREDICTED)
    decision = Decision(target and intern(target), float(score or 0), rule, reason, status)
    return decision, (root_word,) if root_word else ()


def _with_mappings(reader: Reader, found: Prediction) -> Prediction:
    """A stored decision names one class and no relation."""
    own = found.decision
    rows = reader.graphs("mappings").rows("results/mappings", **{"class": NamedNode(found.iri)})
    decisions = [
        Decision(
            target,
            float(score),
            rule,
            own.reason,
            _STATUSES.get(rule, Status.PREDICTED),
            Relation(relation),
        )
        for _, relation, target, score, rule in sorted(rows)
    ]
    decisions.sort(key=lambda decision: decision.target != own.target)
    return found._replace(decision=decisions[0], also=decisions[1:]) if decisions else found


def _reasons(predictions: Iterable[Prediction]) -> Iterator[str]:
    """Thousands of classes have the same reasons, and share one node for each."""
    nodes: dict[tuple[Evidence | Decision, str], str] = {}
    for one in predictions:
        said = [f"slhcat:name {Literal(search_key(one.label))}"]
        if one.root_phrases:
            said.append(f"slhcat:rootPhrases {Literal(_PHRASE_SEPARATOR.join(one.root_phrases))}")
        if one.candidates:
            said.append(f"slhcat:candidates {Literal(json.dumps(one.candidates))}")
        root_word = one.root_phrases[-1] if one.root_phrases else ""
        reasons: list[tuple[Evidence | Decision, str]] = [(one.decision, root_word)]
        for key in reasons + [(found, found.phrase) for found in one.evidence]:
            if (node := nodes.get(key)) is None:
                node = nodes[key] = f"_:r{len(nodes)}"
                fields = (f"slhcat:{name} {value}" for name, value in _fields(*key).items())
                yield f"{node} {' ; '.join(fields)} .\n"
            said.append(f"slhcat:{'decision' if key is reasons[0] else 'evidence'} {node}")
        yield f"{NamedNode(one.iri)} {' ; '.join(said)} .\n"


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
