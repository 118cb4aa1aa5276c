"""New types and facts for the members of aligned categories, and the axioms behind the facts."""

from slhcat_kg.enrich.result import Enrichment, NewTriple, PropertyAxiom
from slhcat_kg.enrich.run import axioms_of, enrich

__all__ = ["Enrichment", "NewTriple", "PropertyAxiom", "axioms_of", "enrich"]
