"""The options of reading a file, and the record of having read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from slhcat_kg.model.errors import InputError

BEFORE_CHECKSUM = " sha256:"
TARGET_BASE = "urn:slhcat-kg:target:"


@dataclass(frozen=True)
class Reading:
    skip_bad_lines: bool = False
    prefixes: Mapping[str, str] = field(default_factory=dict)  # that an SSSOM file leaves out
    umls: Sequence[str] = ()  # two sources, each as NAME, NAME=TEMPLATE or NAME=ONTOLOGY
    alignment: str = "alignment"  # what that file is called in a series, up to the first dot
    base: str = "urn:slhcat-kg:source:"  # of the IRIs for a list or table of names
    all_slots: bool = False  # keep every column of mappings, to write them in another format

    def __post_init__(self) -> None:
        try:
            NamedNode(self.base + "name")
        except ValueError as error:
            hint = "write it as https://example.org/categories/"
            raise InputError(f"the base {self.base!r} is no IRI: {error}", hint=hint) from error
        if self.base[-1].isalnum():
            object.__setattr__(self, "base", self.base + "/")


def with_checksum(name: str, sha256: str) -> str:
    """How a header names a file."""
    return f"{name}{BEFORE_CHECKSUM}{sha256}"


@dataclass(frozen=True)
class LoadedFile:
    name: str
    sha256: str
    encoded_iris: int
    skipped_lines: list[int]
    base: str = ""  # if it is a list of names
    reader_version: int = 0  # of the translation to RDF; release 0.1.0 recorded none
