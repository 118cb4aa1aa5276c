"""The categories that Wikipedia keeps for its own upkeep. Elsewhere, "Ticket stubs" are things."""

import re
from collections.abc import Sequence
from functools import cache

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language import wordnet
from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.model.iris import is_from_wiki
from slhcat_kg.model.vocabulary import FROM_WIKIPEDIA


def housekeeping_among(context: Context, cases: Sequence[Case]) -> set[Case]:
    """A class is Wikipedia's by its IRI, or else if the source's names are Wikipedia's."""
    pattern = _patterns("housekeeping.txt")
    named = {c for c in cases if not c.title.is_list and pattern.search(c.name[:500])}
    others = {case for case in named if not is_from_wiki(case.iri)}
    is_marked = context.members.graphs.has(None, *FROM_WIKIPEDIA)
    if is_marked or any(_is_only_on_wikipedia(case.name[:500]) for case in others):
        return named
    return named - others


def _is_only_on_wikipedia(name: str) -> bool:
    """No ticket and no cheque leaves "Finland stubs"."""
    subject, _, last = name.lower().rpartition(" ")
    is_of_a_place = last == "stubs" and wordnet.is_place_name(subject)
    return is_of_a_place or bool(_patterns("wikipedia-only.txt").search(name))


@cache
def _patterns(file_name: str) -> re.Pattern[str]:
    lines = (ONTOLOGIES / file_name).read_text("utf-8").splitlines()
    return re.compile("|".join(f"(?:{line})" for line in lines if not line.startswith("#")))
