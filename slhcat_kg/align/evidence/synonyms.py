"""A synonym of the class that the lexicon knows, or that names a target class."""

from collections.abc import Iterator, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.language.titles import read_title
from slhcat_kg.model.prediction import Evidence

_PER_CLASS = 10
_TRUST = 0.85


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    known = context.source.synonyms
    named = [(case, name) for case in cases for name in known.get(case.iri, ())[:_PER_CLASS]]
    phrase_sets = context.parser.root_phrases([read_title(name) for _, name in named])
    for (case, name), phrases in zip(named, phrase_sets, strict=True):
        entry = context.lexicon.look_up(name, phrases) if context.lexicon else None
        exact = (context.tables.by_name.get(name_key(phrase)) for phrase in phrases)
        if target := (entry.target if entry else next(filter(None, exact), None)):
            score = round(_TRUST * (entry.confidence if entry else 1), 2)
            yield case, Evidence("synonyms", target, score, f'the class is also called "{name}"')
