"""Equivalences between two ontologies of like detail, and the checking of anyone's mappings."""

from slhcat_kg.match.check import Fault, FaultKind, check
from slhcat_kg.match.run import match
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Matching

__all__ = ["Fault", "FaultKind", "Matching", "Reading", "check", "match"]
