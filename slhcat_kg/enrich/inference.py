"""From what is known to what is new."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from slhcat_kg.enrich.axioms import AxiomFinder
from slhcat_kg.enrich.conflicts import Conflicts
from slhcat_kg.enrich.evidence import candidates
from slhcat_kg.enrich.facts import new_facts
from slhcat_kg.enrich.knowledge import Knowledge
from slhcat_kg.enrich.members import judged, pointed_to
from slhcat_kg.enrich.properties import Declared, properties_in
from slhcat_kg.enrich.result import Enrichment
from slhcat_kg.enrich.types import TypeFinder
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.progress import stage


def inferred(
    knowledge: Knowledge,
    target: Ontology,
    declarations: Mapping[str, Declared],
    is_rejected: Callable[[str, str], bool],
    min_confidence: float,
) -> Enrichment:
    """`is_rejected` takes a category's name and a property."""
    with stage("Found the members' types"):
        conflicts = Conflicts(target, pointed_to(knowledge))
        members = {
            iri: judged(iri, knowledge.types.get(iri, ()), knowledge, conflicts)
            for iri in knowledge.memberships
        }
        types = list(TypeFinder(knowledge, conflicts).find(members, min_confidence))

    @cache
    def classes_of(iri: str) -> Sequence[str]:
        return *knowledge.types.get(iri, ()), *(members[iri].support if iri in members else ())

    properties = properties_in(knowledge, declarations, classes_of, conflicts)
    finder, axioms = AxiomFinder(knowledge, properties, is_rejected, min_confidence), {}
    if knowledge.counts or knowledge.stated:
        with stage("Learned the axioms"):
            axioms = finder.find(candidates(knowledge, properties, conflicts))
    facts = list(new_facts(members, axioms, properties, classes_of, finder.partial, min_confidence))
    used = {(one.category, one.property) for one in facts}
    return Enrichment(
        types,
        facts,
        [axiom for axiom in axioms.values() if not axiom.is_tendency],
        [axiom for axiom in axioms.values() if axiom.is_tendency and axiom[:2] in used],
        members=len(members),
        described=len(members.keys() & set().union(*knowledge.facts.values())),
        misfits=sum(len(knowledge.memberships[m]) - len(members[m].categories) for m in members),
        rejected=len(finder.rejected),
    )
