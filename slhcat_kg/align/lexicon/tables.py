"""The tables in ontologies/ that tie words and types to classes, cut down to a given target."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, filterfalse

from slhcat_kg.align.lexicon.bridge import Bridge
from slhcat_kg.language.name_index import is_abbreviation
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.vocabulary import iri_of


@dataclass(frozen=True)
class Tables:
    proposable: list[str]
    by_name: dict[str, str]  # from the `name_key` of a label or local name
    by_abbreviation: dict[str, str]  # of those that only one class has
    in_language: int  # how many classes have a name with the tag of a foreign source
    bookkeeping: Collection[str]  # no set of things belongs there
    not_hypernyms: Collection[str]
    kinds: Collection[str]
    too_broad: Collection[str]
    entity_types: dict[str, str]
    lexical_types: dict[str, list[str]]
    bridge: Bridge

    @classmethod
    def for_target(cls, target: Ontology, language: str | None = None) -> "Tables":
        """With a `language`, classes go by their names in that one, or in none."""
        data = tomllib.loads((ONTOLOGIES / "dbpedia-tables.toml").read_text("utf-8"))

        def present(curies: str) -> list[str]:
            return [iri for iri in map(iri_of, curies.split()) if target.owns(iri)]

        excluded = {
            *target.stubs,
            *present(data["never_proposed"]),
            *_schema_org_terms(target, data["schema_org"]),
        }
        proposable = [iri for iri in target.labels if iri not in excluded]
        # Of two classes with one name, the more general is the safer.
        general_last = sorted(proposable, key=target.depth, reverse=True)
        names = [(name, iri) for iri in general_last for name in _other_names(target, iri)]
        names += [(target.labels[iri].text, iri) for iri in general_last]
        names += [(name_from_iri(iri), iri) for iri in general_last]
        foreign = target.names_in(language) if language else {}
        if language:
            untagged = (iri for iri in general_last if not target.labels[iri].language)
            names = [(target.labels[iri].text, iri) for iri in untagged]
            names += [(name, iri) for iri in general_last for name in foreign.get(iri, ())]
        by_name = {name_key(name): iri for name, iri in names}
        bridge = Bridge.to(target, by_name)

        def bridged(curies: str) -> list[str]:
            found = (bridge.classes.get(iri_of(curie)) for curie in curies.split())
            return list(dict.fromkeys([*present(curies), *filter(None, found)]))

        return cls(
            proposable=proposable,
            by_name=by_name,
            by_abbreviation=_abbreviations(target, proposable),
            in_language=len(foreign),
            bookkeeping=frozenset(present(data["never_proposed"])),
            not_hypernyms=frozenset(present(data["not_hypernyms"])),
            kinds=frozenset(bridged(data["kinds"])),
            too_broad=frozenset([*present(data["too_broad"]), *_holding_most(target)]),
            entity_types={
                kind: iri for kind, curie in data["entity_types"].items() for iri in bridged(curie)
            },
            lexical_types={kind: bridged(c) for kind, c in data["lexical_types"].items()},
            bridge=bridge,
        )

    def named(self, name: str) -> str | None:
        """The class that has this whole name."""
        return self.by_name.get(key := name_key(name)) or self.by_abbreviation.get(key)


def _abbreviations(target: Ontology, classes: Iterable[str]) -> dict[str, str]:
    owners = defaultdict(set)
    for iri in classes:
        for name in filter(is_abbreviation, target.synonyms.get(iri, ())):
            owners[name_key(name)].add(iri)
    return {key: min(some) for key, some in owners.items() if len(some) == 1}


def _other_names(target: Ontology, iri: str) -> list[str]:
    """Synonyms that are no abbreviations, and each half of a name such as BarOrPub."""
    halves = re.split(r"\s+or\s+", name_from_iri(iri), flags=re.IGNORECASE)
    is_whole = len(halves) == 2 and " " not in halves[0]
    synonyms = filterfalse(is_abbreviation, target.synonyms.get(iri, ()))
    return [*synonyms, *(halves if is_whole else ())]


def _holding_most(target: Ontology) -> list[str]:
    """Such as "disease" in an ontology of diseases."""
    sizes = Counter(chain.from_iterable(target.ancestors.values()))
    return [iri for iri, size in sizes.items() if size > max(len(target.labels) / 2, 20)]


def _schema_org_terms(target: Ontology, names: str) -> Iterator[str]:
    roots = [
        f"{scheme}://schema.org/{name}" for name in names.split() for scheme in ("http", "https")
    ]
    for root in filter(target.__contains__, roots):
        yield from (iri for iri in target.labels if target.is_under(iri, root))
