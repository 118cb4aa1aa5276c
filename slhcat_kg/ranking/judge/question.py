"""What a judge is shown."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.structure import children_in, edges_in

_MOST_RELATIVES, _MOST_PARENTS_OF_OPTION = 5, 2
_LONGEST_NAME, _LONGEST_DEFINITION = 200, 300


class UnreadableError(Exception):
    """A reply names neither one of the options nor none."""


class Term(NamedTuple):
    """A class in words. Its IRI is not sent."""

    iri: str
    name: str
    parents: Sequence[str] = ()
    children: Sequence[str] = ()
    synonyms: Sequence[str] = ()
    definition: str = ""


class Question(NamedTuple):
    subject: Term
    options: Sequence[Term]
    wants_equivalent: bool  # else the most specific class that holds the subject


class Questions:
    def __init__(self, source: Ontology, target: Ontology, wants_equivalent: bool) -> None:
        self._source, self.target, self._wants_equivalent = source, target, wants_equivalent
        self._children = children_in(edges_in(source.parents))

    def about(self, iri: str, name: str, options: Sequence[str]) -> Question:
        source, target = self._source, self.target
        subject = Term(
            iri,
            name[:_LONGEST_NAME],
            _names(source, source.parents.get(iri, ()), _MOST_RELATIVES),
            _names(source, self._children.get(iri, ()), _MOST_RELATIVES),
            [text[:_LONGEST_NAME] for text in source.synonyms.get(iri, ())[:_MOST_RELATIVES]],
            " ".join(source.definitions.get(iri, ()))[:_LONGEST_DEFINITION],
        )
        terms = [
            Term(
                option,
                target.labels[option].text[:_LONGEST_NAME],
                _names(target, target.parents.get(option, ()), _MOST_PARENTS_OF_OPTION),
            )
            for option in options
        ]
        return Question(subject, terms, self._wants_equivalent)


def shuffled(options: Sequence[str], name: str, seed: int) -> list[str]:
    """Models favour some places in a list, and must not see which class the ranker prefers."""
    return random.Random(f"{seed} {name}").sample(sorted(options), len(options))


def _names(ontology: Ontology, classes: Sequence[str], most: int) -> list[str]:
    names = sorted(ontology.labels[iri].text for iri in classes if iri in ontology)
    return [name[:_LONGEST_NAME] for name in names[:most]]
