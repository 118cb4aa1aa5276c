"""From DBpedia's classes to those of another target, so that the lexicon serves any target."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from slhcat_kg.language.normal_form import name_key
from slhcat_kg.model import bundled
from slhcat_kg.model.iris import local_name, name_from_iri
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.vocabulary import PREFIXES
from slhcat_kg.store.inputs.loading import load_target


class Bridge(NamedTuple):
    classes: Mapping[str, str]  # from a DBpedia class to the nearest that holds it
    senses: Mapping[str, str]  # from the name of a WordNet synset

    @classmethod
    def to(cls, target: Ontology, by_name: Mapping[str, str]) -> "Bridge":
        """Empty if the target is a release of DBpedia, or a part of one."""
        is_dbpedias = [i.startswith(PREFIXES["dbo"]) for i in target.labels if target.owns(i)]
        if 2 * sum(is_dbpedias) > len(is_dbpedias):
            return cls({}, {})
        table, dbpedia = _knowledge()
        false_friends = table["false_friends"]["classes"].split()

        def first(names: Iterable[str]) -> str | None:
            return next(filter(None, (by_name.get(name_key(name)) for name in names)), None)

        classes: dict[str, str] = {}
        for iri in sorted(dbpedia.labels, key=dbpedia.depth):
            name = local_name(iri)
            own = [] if name in false_friends else [name_from_iri(iri), dbpedia.labels[iri].text]
            above = [
                classes[parent] for parent in dbpedia.parents.get(iri, ()) if parent in classes
            ]
            named = iri if target.owns(iri) else first([*own, *table["classes"].get(name, ())])
            if found := named or target.deepest(above):
                classes[iri] = found
        senses = {sense: c for sense, names in table["senses"].items() if (c := first(names))}
        return cls(classes, senses)


@cache
def _knowledge() -> tuple[dict[str, Any], Ontology]:
    table = tomllib.loads((bundled.ONTOLOGIES / "other-names.toml").read_text("utf-8"))
    return table, load_target(bundled.DBPEDIA)
