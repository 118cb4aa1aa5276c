"""What a method makes of each class of the source."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Unmapped(StrEnum):
    """Why a class gets no mapping."""

    TOPIC = "topic"
    HOUSEKEEPING = "housekeeping"
    OBSOLETE = "obsolete"
    NO_CLASS = "no class covers it"
    NO_EVIDENCE = "too little evidence"
    LOW_CONFIDENCE = "below the minimum confidence"
    REJECTED = "rejected by a curator"
    TAKEN = "its partner has a better one"
    CLASH = "clashes with disjointness"


class Evidence(NamedTuple):
    """One reason to think that a source class belongs under a target class."""

    source: str  # the name of the module that found it
    target: str | None  # None says that no target class fits
    score: float  # from 0 to 1; comparable only within one source
    reason: str  # for a curator: "41 of 44 members are typed Lake"
    phrase: str = ""  # the root phrase that it rests on, if any


class Decision(NamedTuple):
    """The outcome for one source class."""

    target: str | None
    confidence: float
    method: str  # the rule that decided or, without a target, an `Unmapped` reason
    reason: str

    @classmethod
    def unmapped(cls, why: Unmapped, reason: str) -> "Decision":
        return cls(None, 0.0, why.value, reason)

    @classmethod
    def following(cls, evidence: Evidence) -> "Decision":
        if evidence.target is None:
            return cls.unmapped(Unmapped.NO_CLASS, evidence.reason)
        return cls(evidence.target, evidence.score, evidence.source, evidence.reason)


@dataclass(frozen=True, slots=True)
class Example:
    """A name with its class, to learn from."""

    name: str
    target: str | None
