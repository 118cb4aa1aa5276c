"""What `impact` says of a mapping, and of a change."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from slhcat_kg.model.change import Kind
from slhcat_kg.model.mapping import Mapping

LIKELY = 0.5  # above this risk, a mapping or a change needs attention


class Action(StrEnum):
    """What a suggestion advises first. It is the suggestion's first word."""

    KEEP = "keep"
    CHECK = "check"
    CONSIDER = "consider"
    REPLACE = "replace"
    REMOVE = "remove"

    def worded(self, details: str) -> str:
        return f"{self} {details}".rstrip()


@dataclass(frozen=True, slots=True)
class MappingRisk:
    mapping: Mapping
    subject_label: str
    object_label: str
    risk: float  # from 0 to 1
    reason: str
    action: Action
    details: str = ""  # the rest of the suggestion
    options: Sequence[Mapping] = ()  # the mappings that the suggestion offers in its place
    is_dead_end: bool = False  # an end is retired or absent, and no curator has accepted that
    successors: Sequence[str] = ()  # of its retired ends
    is_repaired: bool = False  # a patch makes its safe repair
    is_judged: bool = False  # a verdict decided it, so its risk was not estimated

    @property
    def suggestion(self) -> str:
        return self.action.worded(self.details)


@dataclass(frozen=True, slots=True)
class ChangeRisk:
    entity: str
    label: str
    side: str  # "source" or "target"
    kinds: Sequence[Kind]
    distance: int | None  # from the nearest end of a mapping, or None beyond the radius
    risk: float
    needs_attention: bool
