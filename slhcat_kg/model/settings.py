"""The options of an alignment."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Method(StrEnum):
    AUTO = "auto"
    RULES = "rules"


@dataclass(frozen=True)
class Settings:
    method: Method = Method.AUTO
    without: frozenset[str] = frozenset()  # names of the evidence sources to switch off
    lexicon: Path | None = None  # in place of the bundled one
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    near_exact: float = 0.95  # the paper's "close to 1": a similarity that decides alone
    similar: float = 0.75  # the least similarity that counts as evidence
    min_confidence: float = 0.0
    seed: int = 0
