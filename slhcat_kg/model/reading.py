"""The options of reading a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Reading:
    skip_bad_lines: bool = False
    prefixes: Mapping[str, str] = field(default_factory=dict)  # that an SSSOM file leaves out
    umls: Sequence[str] = ()  # two sources, each as NAME, NAME=TEMPLATE or NAME=ONTOLOGY
    alignment: str = "alignment"  # what that file is called in a series, up to the first dot
