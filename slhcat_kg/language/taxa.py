"""What kind of organism a Latin name stands for, by its ending and by WordNet."""

import re
import tomllib
from functools import cache, lru_cache
from typing import Any, NamedTuple

from slhcat_kg.language import wordnet
from slhcat_kg.language.wordnet_database import Synset, synset_at
from slhcat_kg.model.bundled import ONTOLOGIES

# A head may have lost its final s, as if it were a plural.
_RANKED = re.compile(r"([a-z]{3,}?)(?:(aceae|oideae|eae|ales?)|idae|inae|ini|oidea|iformes?)")
_RANKS = "genus", "family", "order", "class", "phylum", "division"
_TAXON = "taxonomic_group.n.01"
_SURE = 0.95
_WITHOUT_ENDING = 0.8  # Sonora is a genus of snakes, but not only that


class Kind(NamedTuple):
    noun: str  # such as "fish" or "flowering plant"
    confidence: float


def kind_of_head(name: str, head: str) -> Kind | None:
    """If the head of a name is a taxon. Those of "Database APIs" and "Reggio Emilia" are not.

    >>> [kind_of_head(name, name.lower()).noun for name in ("Cyprininae", "Quercus", "Diaptomidae")]
    ['fish', 'flowering plant', 'animal']
    """
    kind = _kind_of_taxon(head)
    if kind is None:
        return None
    before, found, _ = name.partition(head.capitalize())
    is_first = before in ("", "Category:", "List of ")
    return kind if found and (is_first or _has_ending(head)) else None


@lru_cache(maxsize=100_000)
def kind_of_organism(word: str) -> Kind | None:
    """For a word in lower case that stands beside a rank, such as "species". It may be English."""
    if wordnet.is_place_name(word):  # Turkey
        return None
    if kind := _kind_of_taxon(word):
        return kind._replace(confidence=kind.confidence if _has_ending(word) else _SURE)
    senses = wordnet.senses(word)[: 1 if wordnet.is_adjective(word) else None]  # endemic
    living = [sense.synset for sense in senses if sense.kind in ("noun.animal", "noun.plant")]
    noun = _kind_among(wordnet.synsets(f"genus {word}")) or _kind_among(living[:1])
    return Kind(noun, _SURE) if noun else None


@lru_cache(maxsize=100_000)
def _kind_of_taxon(word: str) -> Kind | None:
    """None also where the word is something else as well. A subfamily goes by its family."""
    has_ending = _has_ending(word)
    if not (has_ending or any(wordnet.is_noun(f"{rank} {word}") for rank in _RANKS)):
        return None
    if not all(_TAXON in wordnet.hypernym_names(synset) for synset in wordnet.synsets(word)):
        return None
    ranked = _RANKED.fullmatch(word)
    family = ranked and ranked[1] + ("aceae" if ranked[2] else "idae")
    for name in filter(None, (word, family)):
        if noun := _table()["names"].get(name) or _kind_among(wordnet.synsets(name)):
            return Kind(noun, _SURE if has_ending else _WITHOUT_ENDING)
    ending = _table()["endings"].fullmatch(word)
    return Kind(*_table()["kinds"][ending.lastindex - 1]) if ending else None


def _has_ending(word: str) -> bool:
    return bool(_RANKED.fullmatch(word) or _table()["endings"].fullmatch(word))


def _kind_among(synsets: list[Synset]) -> str | None:
    """A plant and an animal may have the same name."""
    kinds = set(map(_kind, synsets))
    return kinds.pop() if len(kinds) == 1 else None


def _kind(synset: Synset) -> str | None:
    """WordNet has a taxon under "arthropod family", and only its members under "insect"."""
    above = wordnet.hypernym_names(synset)
    while _TAXON in wordnet.hypernym_names(synset) and synset.members:
        synset = min(map(synset_at, synset.members))
        above |= wordnet.hypernym_names(synset)
    return next((noun for noun, senses in _table()["senses"] if senses & above), None)


@cache
def _table() -> dict[str, Any]:
    table = tomllib.loads((ONTOLOGIES / "taxa.toml").read_text("utf-8"))
    endings = "|".join(f"({row[0]})" for row in table["endings"])
    return {
        "endings": re.compile(f"[a-z]{{2,}}?(?:{endings})"),
        "kinds": [row[1:] for row in table["endings"]],
        "senses": [(noun, set(names.split())) for noun, names in table["senses"].items()],
        "names": {name: noun for noun, names in table["names"].items() for name in names.split()},
    }
