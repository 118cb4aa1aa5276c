"""A curator's verdicts, laid over what a method found."""

from collections.abc import Callable, Collection, Sequence

from slhcat_kg.align.faults import without_new_faults
from slhcat_kg.align.relations import implies_nothing_new
from slhcat_kg.align.verdicts.flow import flow
from slhcat_kg.align.verdicts.revision import Revision
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Mapping, Relation, Scope
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import Prediction, Status
from slhcat_kg.model.progress import counted, log, stage
from slhcat_kg.model.structure import Edge
from slhcat_kg.model.verdicts import NO_TERM, Ruling, Unused, report_unused


def obeying(
    predictions: Sequence[Prediction],
    decisions: Decisions,
    source: Ontology,
    target: Ontology,
    source_edges: Callable[[], Collection[Edge]],
    taught: Sequence[Prediction] = (),
) -> tuple[list[Prediction], Sequence[Unused]]:
    """With the verdicts that could not be applied. `source_edges` gives its subsumptions.

    `taught` holds for the classes that no verdict reaches by way of the source's edges.
    """
    with stage(f"Applied {counted(len(decisions.verdicts), 'verdict')}"):
        found = {one.iri: one for one in predictions}
        ruling = Ruling.of(decisions.verdicts, found, target)
        revision = Revision(found, ruling, target)
        final = {iri: _final(ruling, iri, target, decisions) for iri in sorted(ruling.accepted)}
        for iri, verdict in final.items():
            revision.accept(iri, verdict)
        for iri in sorted(ruling.rejected.keys() - final.keys()):
            revision.reconsider(iri)
        flow(revision, source)
        for one in taught:
            revision.learn(one)

        is_changed = _choose_equivalences(revision, final, source, decisions.path.name)
        for one in predictions if is_changed else ():  # what it clashed with may be gone
            is_open = one.withheld and revision.now(one.iri).status is Status.CLASH
            if one.withheld and is_open and not ruling.forbids(one.iri, one.withheld.target):
                revision.revise(one.iri, one.withheld)
        revised = [revision.now(iri) for iri in found]
        if is_changed:
            changed = revision.changed()
            revised = without_new_faults(revised, changed, source_edges(), source, target)
    report_unused(decisions.path.name, ruling.unused)
    return revised, ruling.unused


def _choose_equivalences(
    revision: Revision, final: dict[str, Mapping], source: Ontology, file_name: str
) -> bool:
    """The curator's come first. Returns whether any class or equivalence has changed."""
    found, target, moved = revision.found, revision.target, set(revision.moved())
    were_equal = {iri for iri, one in found.items() if one.decision.relation is Relation.EQUIVALENT}
    given = [iri for iri, v in final.items() if v.scope is Scope.EQUAL and v.object != NO_TERM]
    equal: dict[str | None, str] = {}
    for iri in [*given, *sorted(were_equal - final.keys() - moved)]:
        was_safe = not moved and iri in were_equal
        if revision.class_of(iri) not in equal and (
            was_safe or implies_nothing_new(source, target, iri, revision.class_of)
        ):
            equal[revision.class_of(iri)] = iri
        elif iri in final:
            note = "%s:%d: made a subclass, as that equivalence would merge or move other classes"
            log.warning(note, file_name, final[iri].place)
    for iri in were_equal.union(equal.values()):
        is_equal = equal.get(revision.class_of(iri)) == iri
        relation = Relation.EQUIVALENT if is_equal else Relation.SUBCLASS
        revision.revise(iri, revision.now(iri).decision._replace(relation=relation))
    return bool(moved) or set(equal.values()) != were_equal


def _final(ruling: Ruling, iri: str, target: Ontology, decisions: Decisions) -> Mapping:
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
