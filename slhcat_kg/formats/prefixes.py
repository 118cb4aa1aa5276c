"""Prefixed names for IRIs."""

import re
from collections.abc import Mapping

from curies import Converter

from slhcat_kg.model.names import obo_curie, split_iri
from slhcat_kg.model.vocabulary import PREFIXES

# SSSOM files may use these without declaring them, and may not redefine them.
BUILT_IN_PREFIXES = {p: PREFIXES[p] for p in ("owl", "rdf", "rdfs", "semapv", "skos", "sssom")}


class Abbreviator:
    """Spells IRIs with the given prefixes, then with well-known ones, then with new ones."""

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._known = {**prefixes, **BUILT_IN_PREFIXES}
        self._converter = Converter.from_prefix_map(self._known, strict=False)
        self.used: dict[str, str] = {}

    def __call__(self, iri: str) -> str:
        curie = self._converter.compress(iri)
        if curie is None or curie.endswith(":"):
            self._add_prefix_for(iri)
            curie = self._converter.compress(iri, strict=True)
        prefix = curie.partition(":")[0]
        self.used[prefix] = self._known[prefix]
        return curie

    def _add_prefix_for(self, iri: str) -> None:
        namespace = split_iri(iri)[0] or iri
        if curie := obo_curie(iri):
            name = curie.partition(":")[0]
            namespace = f"{PREFIXES['obo']}{name}_"
        else:
            well_known = (prefix for prefix, known in PREFIXES.items() if known == namespace)
            name = next(well_known, None) or _name_for(namespace)
        if namespace not in self._known.values():
            prefix, number = name, 1
            while prefix in self._known:
                number += 1
                prefix = f"{name}{number}"
            self._known[prefix] = namespace
            self._converter.add_prefix(prefix, namespace)


def _name_for(namespace: str) -> str:
    """The last word that tells namespaces apart.

    >>> [_name_for(n) for n in ("http://caligraph.org/ontology/", "http://mouse.owl#", "x:1/")]
    ['caligraph', 'mouse', 'ns']
    """
    dull = {"http", "https", "www", "org", "com", "net", "owl", "ontology", "resource", "urn"}
    words = [word for word in re.findall(r"[a-z][a-z0-9]+", namespace.lower()) if word not in dull]
    return words[-1] if words else "ns"
