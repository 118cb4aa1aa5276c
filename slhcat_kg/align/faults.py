"""Keeping out the mappings that `check` would find at fault. The less certain one gives way."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import replace
from functools import cache

from slhcat_kg.align.case import names_of
from slhcat_kg.align.findings import Finding, Findings
from slhcat_kg.align.own_labels import LABELLED
from slhcat_kg.formats.display import printable
from slhcat_kg.model.prediction import Decision, Unmapped
from slhcat_kg.model.progress import log
from slhcat_kg.model.verdicts import CURATOR
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.ontology.axioms import Axioms, Edge
from slhcat_kg.store.ontology.coherence import Clash, Coherence, Collapse


def without_faults(findings: Findings, source: Graphs, target: Graphs) -> Findings:
    axioms = Axioms.read(Graphs(source.database, [*source.iris, *target.iris]))
    found = {one.iri: one for one in findings.classes}
    # A source may declare the target classes that it links to, and they then count as its own too.
    own = found.keys() | set(filter(source.describes, findings.target_labels))

    def name(iri: str) -> str:
        return f'"{found[iri].name}"' if iri in found else names_of([iri])

    equivalents, left_out = set(findings.equivalents), {}
    for one, is_converse, fault in _faults(findings, axioms, own):
        was, why = one.decision, fault.describe(name)
        if is_converse:
            decision = was._replace(reason=f"{was.reason}; no equivalence, or {why}")
            note = "The verdict on %s is made a subclass, or %s"
        elif _is_given(one):
            decision, note = was, "The class given to %s is kept, although %s"
        else:
            reason = f"{names_of([was.target])} at {was.confidence:.2f}, but {why}"
            decision, left_out[one.iri] = Decision.unmapped(Unmapped.CLASH, reason), was
        if was.method == CURATOR or decision is was:
            log.warning(note, printable(name(one.iri)), printable(why))
        found[one.iri] = one._replace(decision=decision)
        equivalents.discard(one.iri)
    classes = list(found.values())
    return replace(findings, classes=classes, equivalents=frozenset(equivalents), left_out=left_out)


def _faults(
    findings: Findings, axioms: Axioms, own: Container[str]
) -> Iterator[tuple[Finding, bool, Clash | Collapse]]:
    """An equivalence is two edges. The converse, from the target class, gives way first."""
    children = Counter(parent for _, parent in axioms.edges)
    bound = {child for child, _ in axioms.edges}.union(children, axioms.groups_of)
    bound |= findings.equivalents
    mapped = [one for one in findings.classes if one.decision.target]
    steps = _in_order([one for one in mapped if one.iri in bound], findings.equivalents, children)
    sides = own, findings.target_labels
    coherence = Coherence(axioms, sides, (_edge(*step) for step in steps))
    # The source's own links to the target may clash already. That excuses no clash among mappings.
    tangled, unlinked_axioms = _above_without_links(
        coherence.faulty, axioms, findings.target_labels
    )
    unlinked = Coherence(unlinked_axioms, sides, (_edge(*s) for s in steps if s[0].iri in tangled))

    refused = set()
    for one, is_converse in steps:
        if one.iri in refused:
            continue
        edges, is_tangled = [_edge(one, is_converse)], one.iri in tangled
        if fault := (is_tangled and unlinked.clash(edges)) or coherence.admit(edges):
            refused.add(one.iri)
            yield one, is_converse, fault
            if is_converse or not _is_given(one):
                continue
            coherence.add(edges)
        if is_tangled:
            unlinked.add(edges)

    # A class that no axiom names can only share the fault of its target class.
    clash_under = cache(lambda target: coherence.clash([("", target)]))
    for one in mapped:
        if one.iri not in bound and (clash := clash_under(one.decision.target)):
            yield one, False, clash._replace(iri=one.iri)


def _above_without_links(
    classes: Collection[str], axioms: Axioms, target: Container[str]
) -> tuple[set[str], Axioms]:
    """The classes with all above them, and those and the target with no edge between the sides."""
    parents = defaultdict(list)
    for child, parent in axioms.edges if classes else ():
        if (child in target) == (parent in target):
            parents[child].append(parent)
    above, pending = set(classes), list(classes)
    while pending:
        new = set(parents.get(pending.pop(), ())) - above
        above |= new
        pending += new
    edges = [(c, p) for c in parents if c in above or c in target for p in parents[c]]
    return above, Axioms(edges, axioms.exclusions)


def _in_order(
    mapped: Sequence[Finding], equivalents: frozenset[str], children: Counter[str]
) -> list[tuple[Finding, bool]]:
    """Of two that are as certain, a parent gives way, so that it takes no family with it."""
    ranked = sorted(mapped, key=lambda one: (-one.decision.confidence, children[one.iri]))
    steps = [(one, False) for one in ranked]
    steps += [(one, True) for one in ranked if one.iri in equivalents]
    return sorted(
        steps, key=lambda s: not (s[0].decision.method == CURATOR if s[1] else _is_given(s[0]))
    )


def _is_given(found: Finding) -> bool:
    return found.decision.method in (CURATOR, LABELLED)


def _edge(found: Finding, is_converse: bool) -> Edge:
    edge = found.iri, found.decision.target or ""
    return (edge[1], edge[0]) if is_converse else edge
