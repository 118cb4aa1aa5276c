"""The sources of evidence, one to a module. Each can be switched off by its name."""

from collections.abc import Sequence

from slhcat_kg.align.case import Case, Context, EvidenceSource
from slhcat_kg.align.evidence import (
    entities,
    exact,
    field,
    hypernyms,
    inheritance,
    labels,
    lexical_type,
    lexicon,
    members,
    neighbours,
    siblings,
    similarity,
    synonyms,
    topics,
    types,
)
from slhcat_kg.model.progress import counted, stage

SOURCES: dict[str, EvidenceSource] = {
    "topics": topics.assess,
    "exact": exact.assess,
    "lexicon": lexicon.assess,
    "synonyms": synonyms.assess,
    "similarity": similarity.assess,
    "wordnet": lexical_type.assess,
    "hypernyms": hypernyms.assess,
    "inheritance": inheritance.assess,
    "siblings": siblings.assess,
    "ner": entities.assess,
    "field": field.assess,
    "members": members.assess,
    "types": types.assess,
    "neighbours": neighbours.assess,
    "labels": labels.assess,
}


def gather(context: Context, cases: Sequence[Case], *names: str) -> None:
    """Add to each case what the named sources find, unless they are switched off."""
    for name in names:
        if cases and name not in context.settings.without:
            with stage(f"Consulted {name} on {counted(len(cases), 'class')}"):
                for case, evidence in SOURCES[name](context, cases):
                    is_allowed = evidence.target is None or evidence.target in context.answers
                    if is_allowed and evidence not in case.evidence:
                        case.evidence.append(evidence)
