"""spaCy: the dependency parse of titles, and the entity types of members."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from slhcat_kg.language import wordnet
from slhcat_kg.language.resources import spacy_model
from slhcat_kg.language.titles import Title
from slhcat_kg.language.words import listed, singular
from slhcat_kg.model.progress import track

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_MODIFIERS_PARSED = 4  # class names are shorter than that
_ANY_NAME = "Smith"
_UNUSED = ["tagger", "attribute_ruler", "lemmatizer", "senter"]

Span = tuple[int, int]


@lru_cache(maxsize=1)
def _pipeline(model: str) -> "Language":
    import spacy

    return spacy.load(model, exclude=_UNUSED)


class Parser:
    def __init__(self) -> None:
        self._nlp = _pipeline(spacy_model())

    def root_phrases(self, titles: Sequence[Title]) -> list[tuple[str, ...]]:
        """Each title's root phrase set, the most specific phrase first and the root word last."""
        shapes = [_shape(title) for title in titles]
        subtrees = self._left_subtrees({shape for shape in shapes if len(shape) > 2})
        return [
            _phrases(title, subtrees.get(shape, ()))
            for title, shape in zip(titles, shapes, strict=True)
        ]

    def entity_types(self, titles: Iterable[str]) -> dict[str, str]:
        """The type of each title that is mostly one entity."""
        distinct = sorted(set(titles), key=lambda title: (len(title), title))
        docs = self._nlp.pipe(
            (title[:200] for title in distinct), batch_size=512, disable=["tok2vec", "parser"]
        )
        return {
            title: entity.label_
            for title, doc in zip(
                distinct, track(docs, "Typing members", len(distinct)), strict=True
            )
            for entity in doc.ents
            if len(entity) * 2 > len(doc)
        }

    def _left_subtrees(self, shapes: set[tuple[str, ...]]) -> dict[tuple[str, ...], list[Span]]:
        from spacy.tokens import Doc

        ordered = sorted(shapes, key=lambda shape: (len(shape), shape))
        # After "the", the parser expects a noun phrase and no longer finds a verb in "play".
        docs = (Doc(self._nlp.vocab, ["the", *shape]) for shape in ordered)
        parsed = self._nlp.pipe(docs, batch_size=512, disable=["ner"])
        return {
            shape: _subtrees_of_last_word(doc)
            for shape, doc in zip(
                ordered, track(parsed, "Parsing names", len(ordered)), strict=True
            )
        }


@lru_cache(maxsize=500_000)
def is_common_word(word: str) -> bool:
    """False of names, numbers and foreign words."""
    lower = word.lower().removesuffix("'s")
    known = wordnet.is_adjective(lower) or bool(wordnet.senses(singular(lower)))
    return word[0].isalpha() and (known or word.islower())


def _shape(title: Title) -> tuple[str, ...]:
    """The words to parse. All names parse alike, so thousands of titles share one shape."""
    words = [w if is_common_word(w) else _ANY_NAME for w in title.modifiers[-_MODIFIERS_PARSED:]]
    while words[:2] == [_ANY_NAME, _ANY_NAME]:
        del words[0]
    return (*words, title.head or _ANY_NAME)


def _subtrees_of_last_word(doc: "Doc") -> list[Span]:
    """Spans counted back from the head. Words that the parser hung elsewhere stand alone."""
    head = doc[-1]
    spans = [(left.left_edge.i, left.right_edge.i + 1) for left in head.lefts]
    spans += [(index, index + 1) for index in range(1, head.left_edge.i)]
    return [(max(start, 1) - head.i, end - head.i) for start, end in spans if end > 1]


def _phrases(title: Title, subtrees: Sequence[Span]) -> tuple[str, ...]:
    modifiers, head = title.modifiers[-_MODIFIERS_PARSED:], title.head
    adjoining = [" ".join([*modifiers[start:], head]) for start in range(len(modifiers))]
    apart = [" ".join([*modifiers[start:end], head]) for start, end in subtrees[::-1] if end < 0]
    prepositional = _first_prepositional_phrase(title.tail)
    with_tail = [f"{head} {prepositional}"] if prepositional else []
    return tuple(dict.fromkeys([*adjoining, *with_tail, *apart, head]))


def _first_prepositional_phrase(tail: str) -> str:
    words = tail.split()
    starts = [index for index, word in enumerate(words) if word in listed("prepositions")]
    return " ".join(words[: starts[1] if starts[1:] else None]) if starts[:1] == [0] else ""
