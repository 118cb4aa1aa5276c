"""What can happen to an entity between two releases."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    ADDED = "added"
    DELETED = "deleted"
    OBSOLETED = "obsoleted"
    MERGED = "merged"
    RENAMED = "renamed"
    MOVED = "moved"
    SYNONYMS = "synonyms"
    DEFINITION = "definition"
    RESTRICTIONS = "restrictions"


RETIRING = frozenset({Kind.DELETED, Kind.OBSOLETED, Kind.MERGED})


@dataclass(frozen=True, slots=True)
class Change:
    entity: str
    kind: Kind
    label: str
    removed: tuple[str, ...] = ()  # the labels, parents, synonyms, definitions or axioms that went
    added: tuple[str, ...] = ()  # those that came; of a retired entity, its successors
