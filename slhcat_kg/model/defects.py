"""Classes that an ontology declares, and that nothing should be mapped to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from slhcat_kg.model.iris import local_name, split_iri, vocabulary_of
from slhcat_kg.model.structure import children_in

if TYPE_CHECKING:
    from slhcat_kg.model.ontology import Ontology

_UNEXPANDED_PREFIX = re.compile(r"(prov|foaf|dcterms|dct?|schema|skos|owl|rdfs?|wgs84_pos):")


def unusable(ontology: "Ontology") -> set[str]:
    """The kinds of defect that DBpedia has, and a root that says as little as owl:Thing."""
    found = set(_misspelt_doubles(ontology))
    for iri in ontology.classes:
        name = local_name(iri)
        if _UNEXPANDED_PREFIX.match(name) or (name == "Thing" and not _parents(ontology, iri)):
            found.add(iri)
    return found


def foreign_stubs(ontology: "Ontology") -> set[str]:
    """Other vocabularies' classes, which are declared only in order to link to them.

    A stub has no label and no parent, and nor has any other class of its namespace. An ontology
    may leave its own classes as bare, so something more must show that it is foreign.
    """
    classes = ontology.classes
    labelled = set(filter(ontology.all_labels, classes))
    if labelled == classes:
        return set()
    edges = ((child, parent) for child in classes for parent in ontology.parents.get(child, ()))
    children = defaultdict(list, children_in(edges))
    described = labelled.union(*children.values())
    namespaces = set(map(vocabulary_of, described))
    bare = {iri for iri in classes - described if vocabulary_of(iri) not in namespaces}
    own = classes - bare

    # The ontology has a class of its own for it.
    stubs = {iri for iri in bare if not described.isdisjoint(ontology.equivalents.get(iri, ()))}
    names = set(map(local_name, labelled))
    stubs |= {iri for iri in bare if local_name(iri) in names}
    stubs |= {iri for iri in bare if local_name(iri) in map(local_name, children[iri])}
    # Or it labels its own, and this is a parent, or comes from another site that has few here.
    if len(labelled) > 1 and 2 * len(labelled) > len(own):  # one label shows no habit
        sizes = Counter(urlsplit(iri).netloc for iri in bare - stubs)
        sites = {urlsplit(iri).netloc for iri in namespaces}
        sites |= {site for site, size in sizes.items() if 2 * size >= len(classes)}
        stubs |= {iri for iri in bare if children[iri] or urlsplit(iri).netloc not in sites}
    return stubs


def _misspelt_doubles(ontology: "Ontology") -> Iterator[str]:
    """Siblings with one label, where one is spelt as labelled and the other only nearly so."""
    twins = defaultdict(list)
    for iri in ontology.classes:
        label = ontology.labels[iri].text.casefold()
        twins[label, split_iri(iri)[0], _parents(ontology, iri)].append(iri)
    for (label, _, _), iris in twins.items():
        labelled = _letters(label)
        spellings = {iri: _letters(local_name(iri)) for iri in iris} if iris[1:] else {}
        if labelled in spellings.values():
            yield from (iri for iri, name in spellings.items() if _is_near_miss(name, labelled))


def _parents(ontology: "Ontology", iri: str) -> frozenset[str]:
    return frozenset(p for p in ontology.parents.get(iri, ()) if p in ontology.classes)


def _is_near_miss(a: str, b: str) -> bool:
    return a != b and SequenceMatcher(None, a, b).ratio() > 0.85


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
