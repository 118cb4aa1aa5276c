"""Gathering the candidates for axioms from every kind of evidence."""

from collections.abc import Mapping

from slhcat_kg.enrich.candidates import Basis, Candidate
from slhcat_kg.enrich.conflicts import Conflicts
from slhcat_kg.enrich.knowledge import Claim, Knowledge
from slhcat_kg.enrich.mentions import Mentions
from slhcat_kg.enrich.patterns import Patterns
from slhcat_kg.enrich.properties import Property
from slhcat_kg.enrich.sharing import Implications, shared
from slhcat_kg.model.progress import track

_OF_STATED = 0.9  # the agreement to expect of the source's own restriction


def candidates(
    knowledge: Knowledge, properties: Mapping[str, Property], conflicts: Conflicts
) -> list[Candidate]:
    """One for each claim, on its best basis."""
    mentions = Mentions(knowledge)
    described = sorted({*knowledge.counts, *(claim.category for claim in knowledge.stated)})
    of_described = {iri: mentions.of(iri) for iri in described}
    sources = (
        Patterns(knowledge, properties, of_described),
        Implications(knowledge, properties, of_described, conflicts),
    )
    found: dict[Claim, Candidate] = {}
    for category in track(knowledge.categories, "Applying patterns"):
        some = of_described.get(category) or mentions.of(category)
        for source in sources if some else ():
            for one in source.candidates(category, some):
                if one.claim not in found or one.agreement > found[one.claim].agreement:
                    found[one.claim] = one
    found = {one.claim: one for one in shared(knowledge)} | found
    found |= {claim: Candidate(claim, Basis.STATED, _OF_STATED) for claim in knowledge.stated}
    return [found[claim] for claim in sorted(found)]
