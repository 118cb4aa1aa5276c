"""Our reading of WordNet's files against NLTK's, on seeded samples."""

import random

import pytest

from slhcat_kg.language import wordnet
from slhcat_kg.language.wordnet_database import base_forms, offsets, rows, synset_at
from slhcat_kg.language.wordnet_files import open_wordnet


@pytest.fixture(scope="module")
def nltk():
    return open_wordnet()


def sample(file, size):
    return random.Random(0).sample(list(rows(file)), size)


def test_the_lemmas_are_the_same(nltk):
    for part, letter in {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}.items():
        assert set(rows(f"index.{part}")) == set(nltk.all_lemma_names(letter))


@pytest.mark.parametrize("part", ["noun", "verb"])
def test_the_base_forms_are_the_same(nltk, part):
    words = {"", "Dogs", "ice creams", *rows(f"{part}.exc")}
    for lemma in sample(f"index.{part}", 2000):
        for stem in (lemma, lemma[:-1], lemma[:-2]):
            words.update(stem + end for end in ("", "s", "es", "ies", "ves", "en", "ed", "ing"))
    for word in words:
        assert base_forms(word, part) == nltk._morphy(word, part[0])


def test_the_synsets_are_the_same(nltk):
    for noun in ["earth", "paris", "person", "head", *sample("index.noun", 500)]:
        expected = nltk.synsets(noun, "n")[: len(offsets(noun, "noun"))]
        for offset, theirs in zip(offsets(noun, "noun"), expected, strict=True):
            ours = synset_at(offset)
            assert (ours.name, ours.kind) == (theirs.name(), theirs.lexname())
            assert list(ours.lemma_names) == theirs.lemma_names()
            assert list(ours.counts) == [lemma.count() for lemma in theirs.lemmas()]
            assert ours.is_individual == bool(theirs.instance_hypernyms())
            assert set(ours.above) == {synset.offset() for synset in theirs.hypernyms()}
            assert set(ours.below) == {synset.offset() for synset in theirs.hyponyms()}
            assert set(ours.members) == {synset.offset() for synset in theirs.member_meronyms()}


def test_the_senses_are_the_same(nltk):
    for noun in ["glasses", "earth", "roads", "elves", "paris", *sample("index.noun", 500)]:
        synsets = [lemma.synset() for lemma in nltk.lemmas(noun, "n") if wordnet.is_noun(noun)]
        expected = [synset.name() for synset in synsets if not synset.instance_hypernyms()]
        assert [sense.synset.name for sense in wordnet.senses(noun)] == expected


def test_adjectives_pertain_to_the_same_words(nltk):
    assert "kidney" in wordnet.pertains_to("renal")
    for adjective in sample("index.adj", 1000):
        related = (word for lemma in nltk.lemmas(adjective, "a") for word in lemma.pertainyms())
        assert wordnet.pertains_to(adjective) == {word.name().lower() for word in related}
