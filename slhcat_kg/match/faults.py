"""What `check` reports."""

from dataclasses import dataclass, field
from enum import StrEnum


class FaultKind(StrEnum):
    DANGLING = "dangling"
    CLASH = "clash"
    COLLAPSED = "collapsed"
    UNSATISFIABLE = "unsatisfiable"
    INCONSISTENT = "inconsistent"
    BETTER_PARTNER = "better-partner"
    UNLIKE = "unlike"
    STALE_LABEL = "stale-label"


class FaultStatus(StrEnum):
    """In the order of the report."""

    NEW = "new"  # the mappings bring it
    WARNING = "warning"  # it rests on names, so the mapping may well be right
    ACCEPTED = "accepted"  # a curator has accepted the mappings that bring it
    INHERITED = "inherited"  # the ontologies have it without the mappings


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    entity: str
    others: tuple[str, ...]  # the other end, the disjoint classes, or those that it is one with
    is_new: bool = field(init=False)  # whether it fails the check
    reason: str
    status: FaultStatus = FaultStatus.NEW
    suggestion: str | None = None  # the IRI of the better partner, or the present label

    def __post_init__(self) -> None:
        object.__setattr__(self, "is_new", self.status is FaultStatus.NEW)
