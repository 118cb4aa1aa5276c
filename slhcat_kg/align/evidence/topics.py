"""Names that are no sets of things: subjects, and Wikipedia's own housekeeping."""

import re
from collections.abc import Iterator, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.evidence.housekeeping import housekeeping_among
from slhcat_kg.language import wordnet
from slhcat_kg.language.titles import Title
from slhcat_kg.language.words import listed
from slhcat_kg.model.prediction import Evidence

HOUSEKEEPING = Evidence("topics", None, 0.95, "named like a housekeeping category of Wikipedia")
_DATE = Evidence("topics", None, 0.95, "the head is a date or a number")
_SINGULAR = Evidence("topics", None, 0.9, "the head is singular, where sets have plural names")
_PROPER_NAME = Evidence("topics", None, 0.8, "the head is the end of a proper name")

_ENOUGH_TO_SHOW_A_CONVENTION = 20


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    concepts = context.source.concepts
    plurals = sum(context.cases[iri].title.plural for iri in concepts)
    sets_are_plural = len(concepts) >= _ENOUGH_TO_SHOW_A_CONVENTION and plurals * 2 > len(concepts)
    compounds = [title for iri in concepts if (title := context.cases[iri].title).modifiers]
    capitals_mark_names = sum(title.proper for title in compounds) * 2 < len(compounds)
    housekeeping = housekeeping_among(context, cases)
    for case in cases:
        title, is_from_wikipedia = case.title, "/Category:" in case.iri
        if case in housekeeping:
            yield case, HOUSEKEEPING
        elif re.fullmatch(r"[\d–-]+s?", title.head):
            yield case, _DATE
        elif title.is_list or case.iri not in concepts:
            continue
        elif is_from_wikipedia or sets_are_plural:
            if not title.plural:
                yield case, _SINGULAR
            elif (is_from_wikipedia or capitals_mark_names) and _is_proper_name(title):
                yield case, _PROPER_NAME


def _is_proper_name(title: Title) -> bool:
    """True of "Ottawa Senators", but not of "British Muslims" or "Prime Ministers of India"."""
    if not title.proper or title.tail or title.trimmed:
        return False
    before = title.modifiers[-1].lower()
    if title.head in listed("offices") or title.head.endswith("ist"):
        return False
    people = [sense for sense in wordnet.senses(title.head) if sense.kind == "noun.person"]
    if sum(sense.weight for sense in people) <= 0.5:
        return True
    # WordNet capitalises the followers of a party or faith, and peoples.
    is_proper_noun = title.head.title() in people[0].synset.lemma_names
    return not (is_proper_noun or wordnet.is_adjective(before))
