"""Number and part of speech of the words of a title."""

import re
import tomllib
from functools import cache, lru_cache

from slhcat_kg.language import wordnet
from slhcat_kg.model.bundled import ONTOLOGIES

_SUFFIXES = (
    ("ies", "y"),
    ("sses", "ss"),
    ("shes", "sh"),
    ("ches", "ch"),
    ("men", "man"),
    ("s", ""),
)


@cache
def _table() -> dict[str, dict[str, str]]:
    table = tomllib.loads((ONTOLOGIES / "english-titles.toml").read_text("utf-8"))
    return {"singulars": table.pop("singulars"), "lists": table.pop("heads") | table}


@cache
def listed(name: str) -> frozenset[str]:
    """One of the word lists in ontologies/english-titles.toml."""
    return frozenset(_table()["lists"][name].split())


@lru_cache(maxsize=500_000)
def singular(word: str) -> str:
    """The singular, in lower case.

    >>> [singular(w) for w in ("Alumni", "businesspeople", "songwriters", "physics", "campus")]
    ['alumnus', 'businessperson', 'songwriter', 'physics', 'campus']
    """
    word = word.lower()
    if known := _table()["singulars"].get(word):
        return known
    if word in listed("not_plural") or re.search(r"(ss|['’]s)$", word):
        return word
    if re.search(r"(ics|is|us)$", word) and wordnet.is_noun(word):
        return word
    if word.endswith("people"):
        return word.removesuffix("people") + "person"
    if bases := wordnet.noun_bases(word):
        return bases[0]
    if wordnet.is_noun(word) or wordnet.is_adjective(word):
        return word
    start, hyphen, last = word.rpartition("-")
    if start and last:
        return start + hyphen + singular(last)
    for ending, replacement in _SUFFIXES:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            return word.removesuffix(ending) + replacement
    return word


def is_plural(word: str) -> bool:
    """True also of nouns such as "faculty", which name a set without a plural ending."""
    lower = word.lower()
    return singular(word) != lower or lower in listed("collectives")
