"""Other vocabularies' classes, which an ontology declares only in order to link to them."""

from collections import defaultdict
from urllib.parse import urlsplit

from slhcat_kg.model.iris import local_name, vocabulary_of
from slhcat_kg.model.vocabulary import BUILT_IN
from slhcat_kg.store.edges import read_edges
from slhcat_kg.store.graphs import Graphs


def foreign_stubs(graphs: Graphs) -> frozenset[str]:
    """A stub has no label and no parent, and nor has any other class of its namespace.

    An ontology may leave its own classes as bare, so something more must show that it is foreign.
    """
    classes = {iri for iri, _ in graphs.rows("hierarchy/classes") if not iri.startswith(BUILT_IN)}
    labelled = classes & {row[0].value for row in graphs.terms("hierarchy/class-labels")}
    if labelled == classes:
        return frozenset()
    children = defaultdict(set)
    for child, parent, _ in read_edges(graphs):
        if child != parent and not parent.startswith(BUILT_IN):
            children[parent].add(child)
    described = labelled.union(*children.values())
    namespaces = set(map(vocabulary_of, described))
    bare = {iri for iri in classes - described if vocabulary_of(iri) not in namespaces}
    own = classes - bare

    # The ontology has a class of its own for it.
    stubs = {iri for iri, other in graphs.rows("hierarchy/equivalents") if other in described}
    stubs |= {iri for iri in bare if local_name(iri) in map(local_name, children[iri])}
    # Or it labels its own, and this is a parent or one of a few from another site.
    if 2 * len(labelled) > len(own):
        sites, are_few = {urlsplit(iri).netloc for iri in namespaces}, len(bare - stubs) <= len(own)
        stubs |= {i for i in bare if children[i] or (are_few and urlsplit(i).netloc not in sites)}
    return frozenset(stubs & bare)
