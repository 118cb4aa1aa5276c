"""An axiom that may hold, and the evidence that suggests it."""

from enum import StrEnum
from typing import NamedTuple

from slhcat_kg.enrich.knowledge import Claim
from slhcat_kg.enrich.mentions import MIN_SIMILAR

NEARLY_ALL, MIN_MEMBERS = 0.9, 5  # that share a value
MIN_CATEGORIES = 2  # others that bear out a pattern or a mention


class Basis(StrEnum):
    PATTERN = "pattern"  # the name mentions the value
    IMPLIED = "implied"  # what it mentions goes with the value in other categories
    SHARED = "shared"  # its members have the value
    STATED = "stated"  # the source has the restriction
    INHERITED = "inherited"


class Candidate(NamedTuple):
    claim: Claim
    basis: Basis
    agreement: float  # to expect, going by other evidence than its own members
    weight: float = 0  # of that evidence, in well-described categories
    categories: int = 0  # others that bear it out
    pattern: str = ""
    about: str = ""  # the words that hold elsewhere, the mention that implies it, or the parent
    is_similar: bool = False  # the value's name is only like the mention
    coverage: float = 1

    def stands_with(self, having: int, known: int) -> bool:
        """Whether it would be a candidate with these counts of members."""
        if self.basis is Basis.SHARED:
            return known >= MIN_MEMBERS and having >= NEARLY_ALL * known
        return not self.is_similar or (having >= MIN_SIMILAR and 2 * having >= known)
