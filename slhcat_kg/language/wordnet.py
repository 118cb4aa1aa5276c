"""What WordNet knows about single words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from slhcat_kg.language.wordnet_database import (
    Synset,
    adjective_synonyms,
    base_forms,
    linked_words,
    offsets,
    pertainyms,
    rows,
    synset_at,
)

_LIKELY_SENSE = 0.15
_remembered = lru_cache(maxsize=500_000)


class Sense(NamedTuple):
    kind: str  # the lexicographer file, such as noun.person
    weight: float  # this sense's estimated share of the word's uses
    synset: Synset


def is_noun(phrase: str) -> bool:
    return phrase.replace(" ", "_") in rows("index.noun")


def is_adjective(word: str) -> bool:
    return word in rows("index.adj")


@_remembered
def is_proper_adjective(word: str) -> bool:
    """As "peruvian", which is written with a capital."""
    return is_adjective(word) and all(word not in names for names in adjective_synonyms(word))


def is_verb(word: str) -> bool:
    return word in rows("index.verb")


def is_adverb(word: str) -> bool:
    return word in rows("index.adv")


@_remembered
def is_verb_form(word: str) -> bool:
    """Whether the word is an inflected verb, such as "built" or "involving"."""
    return any(base != word for base in base_forms(word, "verb"))


def verb_base(word: str) -> str:
    """ "write" for "written". Any other word stays as it is."""
    return next((base for base in base_forms(word, "verb") if base != word), word)


@_remembered
def noun_bases(word: str) -> tuple[str, ...]:
    """The singulars that `word` may be a plural of, the likeliest first."""
    bases = [base for base in base_forms(word, "noun") if base != word]
    if len(bases) < 2:  # nothing to order, and senses are slow to read
        return tuple(bases)
    return tuple(sorted(bases, key=lambda base: (-_frequency(base), -len(base))))


@_remembered
def is_common_noun(phrase: str) -> bool:
    """Whether it has `senses`, without the work of weighing them."""
    return any(not synset.is_individual for synset, _ in _meanings(phrase))


def is_place_name(phrase: str) -> bool:
    return any(s.is_individual and s.kind == "noun.location" for s, _ in _meanings(phrase))


def synsets(phrase: str) -> list[Synset]:
    """All of a noun's, those of individuals too."""
    return [synset for synset, _ in _meanings(phrase)]


def senses(phrase: str) -> tuple[Sense, ...]:
    """The senses of a common noun, the most frequent first. Names of individuals are left out."""
    return _senses(phrase) if is_noun(phrase) else ()


@_remembered
def _senses(phrase: str) -> tuple[Sense, ...]:
    common = [(synset, count) for synset, count in _meanings(phrase) if not synset.is_individual]
    # Most senses were never counted; their order still says which is commoner.
    counts = [count + 1 / rank for rank, (_, count) in enumerate(common, 1)]
    return tuple(
        Sense(_kind(synset), count / sum(counts), synset)
        for (synset, _), count in zip(common, counts, strict=True)
    )


def synonyms(noun: str) -> set[str]:
    """The other nouns for a likely sense, where it is a likely sense of theirs too."""
    likely = [sense.synset for sense in senses(noun) if sense.weight >= _LIKELY_SENSE]
    return {
        other
        for synset in likely
        for other in lemma_phrases(synset)
        if " " not in other
        and any(s.synset == synset and s.weight >= _LIKELY_SENSE for s in senses(other))
    } - {noun}


def pertains_to(adjective: str) -> set[str]:
    """The nouns behind a relational adjective: "renal" is of the kidney."""
    return {noun.lower() for noun in pertainyms(adjective)} if is_adjective(adjective) else set()


@_remembered
def antonyms(word: str) -> set[str]:
    return {other.lower() for part in ("noun", "adj") for other in linked_words(word, part, "!")}


def meanings_of(phrase: str) -> list[int]:
    """A number for each of a noun's meanings, the most frequent first. Synonyms share one."""
    return offsets(phrase.replace(" ", "_"), "noun") if is_noun(phrase) else []


def like_adjectives(word: str) -> set[str]:
    """The adjectives that share its first sense."""
    names = next(adjective_synonyms(word)) if is_adjective(word) else ()
    return {name.lower() for name in names} - {word}


def share_of_kind(phrase: str, kind: str) -> float:
    return sum(sense.weight for sense in senses(phrase) if sense.kind == kind)


def may_be_alike(noun: str, other: str) -> bool:
    """False where both are known, and no likely sense of one is of a kind with one of the other."""
    kinds = [{s.kind for s in senses(word) if s.weight >= _LIKELY_SENSE} for word in (noun, other)]
    return not all(kinds) or bool(kinds[0] & kinds[1])


def upwards(synset: Synset) -> list[Synset]:
    """A synset and its hypernyms, the nearest first."""
    found = [synset]
    for known in found:
        found += [above for above in sorted(map(synset_at, known.above)) if above not in found]
    return found


def hyponyms(synset: Synset) -> list[Synset]:
    return sorted(map(synset_at, synset.below))


def hypernym_names(synset: Synset) -> set[str]:
    return {above.name for above in upwards(synset)}


def lemma_phrases(synset: Synset) -> list[str]:
    return [name.replace("_", " ").lower() for name in synset.lemma_names]


def _meanings(phrase: str) -> Iterator[tuple[Synset, int]]:
    """Each with its count. One that a plural shares with its singular comes twice."""
    lemma = phrase.replace(" ", "_")
    for form in base_forms(lemma, "noun") if is_noun(phrase) else ():
        for synset in map(synset_at, offsets(form, "noun")):
            for name, count in zip(synset.lemma_names, synset.counts, strict=True):
                if name.lower() == lemma:
                    yield synset, count


def _frequency(noun: str) -> int:
    return sum(count for _, count in _meanings(noun))


def _kind(synset: Synset) -> str:
    """The roots "person" and "group" are filed under noun.Tops, apart from their hyponyms."""
    return f"noun.{synset.name.split('.')[0]}" if synset.kind == "noun.Tops" else synset.kind
