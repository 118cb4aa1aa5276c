"""A curator's verdicts, laid over what a method found. So they cost no second run of it."""

from dataclasses import replace

from slhcat_kg.align.curation.flow import flow
from slhcat_kg.align.curation.revision import Revision
from slhcat_kg.align.faults import without_faults
from slhcat_kg.align.findings import Findings
from slhcat_kg.align.relations import implies_nothing_new
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.hierarchy import Target
from slhcat_kg.model.mapping import Mapping, Scope
from slhcat_kg.model.prediction import Unmapped
from slhcat_kg.model.progress import log
from slhcat_kg.model.verdicts import NO_TERM, Ruling
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.target import read_target


def curated(findings: Findings, decisions: Decisions, source: Graphs, ontology: Graphs) -> Findings:
    target = read_target(ontology)
    found = {one.iri: one for one in findings.classes}
    ruling = Ruling.of(decisions.verdicts, found, target)
    revision = Revision(found, ruling, target)
    final = {iri: _final(ruling, iri, target, decisions) for iri in sorted(ruling.accepted)}
    for iri, verdict in final.items():
        revision.accept(iri, None if verdict.object == NO_TERM else verdict.object)
    for iri in sorted(ruling.rejected.keys() - final.keys()):
        revision.reconsider(iri)
    flow(revision, source)

    moved, equal = set(revision.moved()), dict[str | None, str]()
    given = [iri for iri, v in final.items() if v.scope is Scope.EQUAL and v.object != NO_TERM]
    for iri in [*given, *sorted(findings.equivalents - final.keys() - moved)]:
        was_safe = not moved and iri in findings.equivalents
        if revision.class_of(iri) not in equal and (
            was_safe or implies_nothing_new(source, target, iri, revision.class_of)
        ):
            equal[revision.class_of(iri)] = iri
        elif iri in final:
            note = "%s:%d: made a subclass, as that equivalence would merge or move other classes"
            log.warning(note, decisions.path.name, final[iri].place)
    equivalents = frozenset(equal.values())
    is_changed = bool(moved) or equivalents != findings.equivalents
    for iri, decision in findings.left_out.items() if is_changed else ():  # its rival may be gone
        is_untouched = revision.now(iri).decision.method == Unmapped.CLASH
        if is_untouched and not revision.is_ruled_out(iri, decision.target):
            revision.revise(iri, decision)
    classes = [revision.now(iri) for iri in found]
    findings = replace(findings, classes=classes, equivalents=equivalents, unused=ruling.unused)
    return without_faults(findings, source, ontology) if is_changed else findings


def _final(ruling: Ruling, iri: str, target: Target, decisions: Decisions) -> Mapping:
    """A class gets one mapping. Of several that lie on one path, the deepest says it all."""
    verdicts = ruling.accepted[iri]
    best = max(
        verdicts, key=lambda v: (len(target.ancestors.get(v.object, ())), v.scope is Scope.EQUAL)
    )
    for other in verdicts:
        if not target.is_under(best.object, other.object):
            problem = f"this row and line {best.place} give one class two unrelated classes"
            hint = "`align` maps a class once, so delete one of them"
            raise InputError(problem, hint=hint, path=decisions.path, line=other.place)
    return best
