"""The tables in ontologies/ that tie words and types to classes, cut down to a given target."""

import tomllib
from dataclasses import dataclass

from slhcat_kg.language.words import phrase_key
from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.model.hierarchy import Target
from slhcat_kg.model.names import name_from_iri
from slhcat_kg.model.vocabulary import term


@dataclass(frozen=True)
class Tables:
    proposable: list[str]
    by_name: dict[str, str]  # from the `phrase_key` of a label or local name
    not_hypernyms: frozenset[str]
    kinds: frozenset[str]
    too_broad: frozenset[str]
    entity_types: dict[str, str]
    lexical_types: dict[str, list[str]]

    @classmethod
    def for_target(cls, target: Target) -> "Tables":
        data = tomllib.loads((ONTOLOGIES / "dbpedia-tables.toml").read_text("utf-8"))

        def present(curies: str) -> list[str]:
            return [iri for curie in curies.split() if (iri := term(curie).value) in target]

        excluded = present(data["never_proposed"])
        proposable = [iri for iri in target.labels if iri not in excluded]
        # Of two classes with one name, the more general is the safer.
        general_last = sorted(proposable, key=target.depth, reverse=True)
        names = [(target.labels[iri].text, iri) for iri in general_last]
        names += [(name_from_iri(iri), iri) for iri in general_last]
        return cls(
            proposable=proposable,
            by_name={phrase_key(name): iri for name, iri in names},
            not_hypernyms=frozenset(present(data["not_hypernyms"])),
            kinds=frozenset(present(data["kinds"])),
            too_broad=frozenset(present(data["too_broad"])),
            entity_types={
                kind: iri for kind, curie in data["entity_types"].items() for iri in present(curie)
            },
            lexical_types={kind: present(c) for kind, c in data["lexical_types"].items()},
        )
