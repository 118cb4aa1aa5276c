"""The lines of a [Term] that have no escape or qualifier, which nearly all lines are.

They go straight to Turtle, which is several times as fast as the way through fastobo's objects.
"""

import re
from collections.abc import Callable
from functools import lru_cache

import fastobo

from slhcat_kg.formats.ontologies.obo_translation import LINKS, TEXTS, Translator

Lines = list[tuple[int, str]]  # a frame's, each with its number

_ID = r"[A-Za-z][A-Za-z0-9_]*+(?::[A-Za-z0-9][A-Za-z0-9_.-]*+)?"
_NAMED = re.compile(rf"({_ID})(?: ! [^\x00-\x1f]*)?")
_UNQUOTED = re.compile(r'([^"\\!{}\x00-\x1f]+)')
_QUOTED = r'"([^"\\\x00-\x1f]*)"'
_SYNONYM = re.compile(rf"{_QUOTED} (\w+) \[\]")
_LINKS = {tag: predicate for tag, (_, predicate) in LINKS.items()} | {"is_a": "rdfs:subClassOf"}
_TEXTS = {
    "name": (_UNQUOTED, TEXTS["name"][1]),
    "comment": (_UNQUOTED, TEXTS["comment"][1]),
    "def": (re.compile(rf"{_QUOTED} \[\]"), TEXTS["def"][1]),
    "namespace": (_NAMED, TEXTS["namespace"][1]),
    "alt_id": (_NAMED, TEXTS["alt_id"][1]),
    "xref": (_NAMED, "oboInOwl:hasDbXref"),
}


class PlainLines:
    def __init__(self, translator: Translator) -> None:
        self._node: Callable[[str], str] = lru_cache(maxsize=2**16)(
            lambda written: str(translator.iri(fastobo.id.parse(written)))
        )

    def split(self, lines: Lines) -> tuple[str, Lines]:
        """A statement for a frame's plain lines, and the frame of the others if there are any."""
        if lines[0][1] != "[Term]" or not lines[1:]:
            return "", lines
        tag, _, value = lines[1][1].partition(": ")
        if tag != "id" or not (found := _NAMED.fullmatch(value)):
            return "", lines
        said, others = [f"{self._node(found[1])} a owl:Class"], []
        for numbered in lines[2:]:
            if clause := self._clause(numbered[1]):
                said.append(clause)
            else:
                others.append(numbered)
        return " ; ".join(said) + " .\n", others and lines[:2] + others

    def _clause(self, line: str) -> str | None:
        tag, _, value = line.partition(": ")
        if tag in _LINKS:
            found = _NAMED.fullmatch(value)
            return found and f"{_LINKS[tag]} {self._node(found[1])}"
        if tag in _TEXTS:
            pattern, predicate = _TEXTS[tag]
            found = pattern.fullmatch(value)
            return found and f'{predicate} "{found[1].strip()}"'
        found = _SYNONYM.fullmatch(value) if tag == "synonym" else None
        return found and f'oboInOwl:has{found[2].title()}Synonym "{found[1]}"'
