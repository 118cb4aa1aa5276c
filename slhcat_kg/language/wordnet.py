"""What WordNet knows about single words."""

from collections import Counter
from functools import cache, lru_cache
from typing import Any, NamedTuple

from slhcat_kg.language.wordnet_files import open_wordnet

_LIKELY_SENSE = 0.15
_remembered = lru_cache(maxsize=500_000)


class Sense(NamedTuple):
    kind: str  # the lexicographer file, such as noun.person
    weight: float  # this sense's estimated share of the word's uses
    synset: Any


@cache
def reader() -> Any:
    return open_wordnet()


@cache
def _lemmas(part_of_speech: str) -> frozenset[str]:
    return frozenset(reader().all_lemma_names(part_of_speech))


@cache
def _counts() -> Counter[str]:
    """How often each sense was seen. NLTK would search the file anew for each."""
    with reader().open("cntlist.rev") as file:
        rows = map(str.split, file.read().splitlines())
    return Counter({key: int(count) for key, _, count in rows})


def is_noun(phrase: str) -> bool:
    return phrase.replace(" ", "_") in _lemmas("n")


def is_adjective(word: str) -> bool:
    return word in _lemmas("a")


def is_adverb(word: str) -> bool:
    return word in _lemmas("r")


@_remembered
def is_verb_form(word: str) -> bool:
    """Whether the word is an inflected verb, such as "built" or "involving"."""
    return any(base != word for base in reader()._morphy(word, "v"))


@_remembered
def noun_bases(word: str) -> tuple[str, ...]:
    """The singulars that `word` may be a plural of, the likeliest first."""
    bases = [base for base in reader()._morphy(word, "n") if base != word]
    if len(bases) < 2:  # nothing to order, and senses are slow to read
        return tuple(bases)
    return tuple(sorted(bases, key=lambda base: (-_frequency(base), -len(base))))


@_remembered
def is_common_noun(phrase: str) -> bool:
    """Whether it has `senses`, without the work of weighing them."""
    return any(not lemma.synset().instance_hypernyms() for lemma in _noun_lemmas(phrase))


def is_place_name(phrase: str) -> bool:
    synsets = (lemma.synset() for lemma in _noun_lemmas(phrase))
    return any(s.instance_hypernyms() and s.lexname() == "noun.location" for s in synsets)


def senses(phrase: str) -> tuple[Sense, ...]:
    """The senses of a common noun, the most frequent first. Names of individuals are left out."""
    return _senses(phrase) if is_noun(phrase) else ()


@_remembered
def _senses(phrase: str) -> tuple[Sense, ...]:
    lemmas = [lemma for lemma in _noun_lemmas(phrase) if not lemma.synset().instance_hypernyms()]
    # Most senses were never counted; their order still says which is commoner.
    counts = [_counts()[lemma.key()] + 1 / rank for rank, lemma in enumerate(lemmas, 1)]
    return tuple(
        Sense(_kind(lemma.synset()), count / sum(counts), lemma.synset())
        for lemma, count in zip(lemmas, counts, strict=True)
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
    lemmas = reader().lemmas(adjective, "a") if is_adjective(adjective) else ()
    return {noun.name().lower() for lemma in lemmas for noun in lemma.pertainyms()}


def share_of_kind(phrase: str, kind: str) -> float:
    return sum(sense.weight for sense in senses(phrase) if sense.kind == kind)


def may_be_alike(noun: str, other: str) -> bool:
    """False where both are known, and no likely sense of one is of a kind with one of the other."""
    kinds = [{s.kind for s in senses(word) if s.weight >= _LIKELY_SENSE} for word in (noun, other)]
    return not all(kinds) or bool(kinds[0] & kinds[1])


def upwards(synset: Any) -> list[Any]:
    """A synset and its hypernyms, the nearest first."""
    found = [synset]
    for known in found:
        found += [above for above in sorted(known.hypernyms()) if above not in found]
    return found


def hypernym_names(synset: Any) -> set[str]:
    return {above.name() for above in upwards(synset)}


def lemma_phrases(synset: Any) -> list[str]:
    return [name.replace("_", " ").lower() for name in synset.lemma_names()]


def _noun_lemmas(phrase: str) -> list[Any]:
    return list(reader().lemmas(phrase.replace(" ", "_"), "n")) if is_noun(phrase) else []


def _frequency(noun: str) -> int:
    return sum(_counts()[lemma.key()] for lemma in _noun_lemmas(noun))


def _kind(synset: Any) -> str:
    """The roots "person" and "group" are filed under noun.Tops, apart from their hyponyms."""
    name, kind = synset.name().split(".")[0], str(synset.lexname())
    return f"noun.{name}" if kind == "noun.Tops" else kind
