"""Telling Wikipedia's categories from other taxonomies, which do not share its conventions."""

import re
from collections.abc import Mapping
from functools import cache

from slhcat_kg.language import wordnet
from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.model.iris import is_from_wiki
from slhcat_kg.model.labels import Label
from slhcat_kg.model.structure import grouped
from slhcat_kg.model.vocabulary import PREFIXES

_LONGEST_SEARCHED = 500
_START = re.compile(r"(\^|\\b|)(.+)")


def shows_wikipedia(labels: Mapping[str, Label]) -> bool:
    """By most of the IRIs, or by one name among the rest. DBpedia's classes are no categories."""
    others = [
        label.text
        for iri, label in labels.items()
        if not is_from_wiki(iri) or iri.startswith(PREFIXES["dbo"])
    ]
    return len(others) * 2 < len(labels) or any(map(_is_only_on_wikipedia, others))


def is_named_like_housekeeping(name: str) -> bool:
    return _matches("housekeeping.txt", name)


def _is_only_on_wikipedia(name: str) -> bool:
    """No ticket and no cheque leaves "Finland stubs"."""
    subject, _, last = name.lower().rpartition(" ")
    is_of_a_place = last == "stubs" and wordnet.is_place_name(subject)
    return is_of_a_place or _matches("wikipedia-only.txt", name)


def _matches(file_name: str, name: str) -> bool:
    return bool(_patterns(file_name).search(name[:_LONGEST_SEARCHED]))


@cache
def _patterns(file_name: str) -> re.Pattern[str]:
    """A leading ^ or word boundary holds for its whole line, so that lines can share its test."""
    lines = (ONTOLOGIES / file_name).read_text("utf-8").splitlines()
    by_start = grouped(_START.findall(line)[0] for line in lines if not line.startswith("#"))
    return re.compile("|".join(f"{start}(?:{'|'.join(some)})" for start, some in by_start.items()))
