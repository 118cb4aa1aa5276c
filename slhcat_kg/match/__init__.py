"""Equivalences between two ontologies of like detail, and the checking of anyone's mappings."""

from slhcat_kg.match.check import Fault, FaultKind, check
from slhcat_kg.match.run import match
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Matching
from slhcat_kg.ranking.judge import Judge

__all__ = ["Fault", "FaultKind", "Judge", "Matching", "Reading", "check", "match"]
