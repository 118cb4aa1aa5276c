"""The nearest synonym or hypernym of the root word that is the name of a class."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language import wordnet
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.language.wordnet_database import Synset
from slhcat_kg.model.prediction import Evidence

_MAIN_SENSE = 0.3  # a word names a class only in a sense that has this share of its uses
_MAJORITY = 0.5
_SURE_ENTRY = 0.9


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    @cache
    def class_named(synset: Synset) -> tuple[str | None, str] | None:
        if kind := context.tables.bridge.senses.get(synset.name):
            return kind, wordnet.lemma_phrases(synset)[0]
        for word in wordnet.lemma_phrases(synset):
            if not any(
                s.synset == synset and s.weight >= _MAIN_SENSE for s in wordnet.senses(word)
            ):
                continue
            entry = context.lexicon.plain(word) if context.lexicon else None
            named = context.tables.by_name.get(name_key(word))
            target = entry.target if entry else named
            is_sure = (named and target == named) or (entry and entry.confidence >= _SURE_ENTRY)
            # That "entities" have no class says nothing of all that WordNet files under them.
            is_of_everything = target is None and synset.kind == "noun.Tops"
            if is_sure and not is_of_everything and target not in context.tables.not_hypernyms:
                return target, word
        return None

    @cache
    def evidence_for(noun: str) -> Evidence | None:
        weights: dict[str | None, float] = defaultdict(float)
        words: dict[str | None, str] = {}
        for sense in wordnet.senses(noun):
            named = next(filter(None, map(class_named, wordnet.upwards(sense.synset))), None)
            if named:
                weights[named[0]] += sense.weight
                words.setdefault(*named)
        for target, weight in weights.items():
            if weight >= _MAJORITY:
                reason = f'in WordNet, "{noun}" is a kind of "{words[target]}"'
                return Evidence("hypernyms", target, round(weight, 2), reason)
        return None

    for case in cases:
        noun = next((p.lower() for p in case.phrases if wordnet.senses(p.lower())), None)
        if noun and (evidence := evidence_for(noun)):
            yield case, evidence
