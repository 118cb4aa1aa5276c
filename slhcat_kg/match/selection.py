"""Choosing among the candidates, from the best down."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from slhcat_kg.formats.display import printable
from slhcat_kg.match.candidates import Candidate
from slhcat_kg.model.mapping import Relation
from slhcat_kg.model.prediction import Decision, Status
from slhcat_kg.model.progress import log
from slhcat_kg.model.settings import Matching
from slhcat_kg.model.structure import Edge
from slhcat_kg.model.verdicts import Ruling, decision_of, relation_of
from slhcat_kg.store.ontology.axioms import Axioms
from slhcat_kg.store.ontology.coherence import Coherence


def select(
    candidates: Sequence[Candidate],
    axioms: Axioms,
    sides: Sequence[Container[str]],
    settings: Matching,
    label: Callable[[str], str],
    ruling: Ruling,
) -> Iterator[tuple[Candidate, Decision]]:
    """A class is equivalent to its best free partner, and close to others that have its name."""

    def quoted(iri: str) -> str:
        return f'"{label(iri)}"'

    strong = [c for c in candidates if c.probability >= settings.threshold]
    if not settings.one_to_one:
        # Namesakes share the probability between them, so each is judged by its names alone.
        strong += [
            replace(c, probability=c.as_namesake, why_only_close="the names alone say so")
            for c in candidates
            if c.probability < settings.threshold <= c.as_namesake
        ]
    verdicts = {(v.subject, v.object): v for v in ruling.mappings()}
    proposed = [edge for candidate in strong for edge in _edges(candidate)]
    proposed += [edge for verdict in verdicts.values() for edge in verdict.edges]
    coherence = Coherence(axioms, sides, proposed)
    best: dict[str, Candidate] = {}
    for ends, verdict in verdicts.items():
        candidate = Candidate(*ends, 1)
        if fault := coherence.admit(verdict.edges):
            note = f"The verdict on {' and '.join(map(quoted, ends))} is obeyed, although "
            log.warning("%s", printable(note + fault.describe(quoted)))
            coherence.add(verdict.edges)
        if (relation := relation_of(verdict)) is not Relation.CLOSE:
            best |= dict.fromkeys(ends if verdict.is_equivalence else ends[:1], candidate)
        yield candidate, decision_of(verdict, "accepted")._replace(relation=relation)

    found = {(c.source, c.target) for c in strong}
    for candidate in strong:
        if (ends := (candidate.source, candidate.target)) in verdicts:
            continue
        rivals, edges = [best[iri] for iri in ends if iri in best], _edges(candidate)
        taken = rivals and f"{quoted(rivals[0].source)} is matched with {quoted(rivals[0].target)}"
        if ruling.forbids(*ends) or ruling.has_no_class(candidate.source):
            yield _left_out(candidate, Status.REJECTED, f"not {quoted(candidate.target)}")
        # If both ends have partners, one more pair would only tie two good mappings together.
        elif taken and (
            settings.one_to_one
            or len(rivals) > 1
            or (rivals[0].source, rivals[0].target) not in found
            or not candidate.as_namesake
        ):
            yield _left_out(candidate, Status.TAKEN, taken)
        elif clash := coherence.clash(edges):
            yield _left_out(candidate, Status.CLASH, f"with it, {clash.describe(quoted)}")
        else:
            for iri in ends:
                best.setdefault(iri, candidate)
            if why := taken or candidate.why_only_close:
                yield _chosen(candidate, Relation.CLOSE, f"; only close, as {why}")
            elif fault := coherence.admit(edges):
                yield _chosen(
                    candidate, Relation.CLOSE, f"; only close, or {fault.describe(quoted)}"
                )
            else:
                yield _chosen(candidate, Relation.EQUIVALENT)


def _edges(candidate: Candidate) -> list[Edge]:
    return [(candidate.source, candidate.target), (candidate.target, candidate.source)]


def _chosen(
    candidate: Candidate, relation: Relation, remark: str = ""
) -> tuple[Candidate, Decision]:
    return candidate, candidate.decision(relation, remark)


def _left_out(candidate: Candidate, why: Status, reason: str) -> tuple[Candidate, Decision]:
    return candidate, Decision.unmapped(why, reason)
