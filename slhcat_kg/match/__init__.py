"""Equivalences between two ontologies of like detail, and the checking of anyone's mappings."""

from slhcat_kg.match.check import check
from slhcat_kg.match.faults import Fault, FaultKind, FaultStatus
from slhcat_kg.match.run import match
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Matching
from slhcat_kg.ranking.judge import Judge

__all__ = ["Fault", "FaultKind", "FaultStatus", "Judge", "Matching", "Reading", "check", "match"]
