"""Writes ontologies/dbpedia.ttl from dbo.nq of the npm package @vocabulary/dbo, version 1.1.0.

Usage: npm pack @vocabulary/dbo@1.1.0 && tar xzf vocabulary-dbo-1.1.0.tgz
       python scripts/make_dbpedia_skeleton.py package/dbo.nq
"""

import sys
import tempfile
from pathlib import Path

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from slhcat_kg.formats.mappings import owl
from slhcat_kg.model import bundled
from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.model.labels import Label
from slhcat_kg.model.vocabulary import DISJOINT_WITH, PREFIXES, SUBCLASS_OF, TYPE, term
from slhcat_kg.store.inputs.loading import load_target

CREDIT = b"""\
# The classes of the DBpedia ontology, release 2016-10: IRIs, parents and disjointness, with labels
# made from the IRIs. By the DBpedia maintainers and contributors (https://www.dbpedia.org), under
# CC BY-SA 3.0. Written by scripts/make_dbpedia_skeleton.py, which leaves out Library < Building.
"""

# As an organisation and a building, Library is unsatisfiable. Later releases drop this edge too.
UNSATISFIABLE_EDGE = PREFIXES["dbo"] + "Library", PREFIXES["dbo"] + "Building"


def skeleton(target):
    ontology = NamedNode(PREFIXES["dbo"])
    yield Triple(ontology, TYPE, term("owl:Ontology"))
    yield Triple(ontology, term("owl:versionInfo"), Literal("2016-10, classes only"))
    for iri in target.labels:
        label = " ".join(w if w.isupper() else w.lower() for w in name_from_iri(iri).split())
        yield from owl.declaration(iri, Label(label, "en"))
        for parent in (p for p in target.parents[iri] if (iri, p) != UNSATISFIABLE_EDGE):
            yield Triple(NamedNode(iri), SUBCLASS_OF, NamedNode(parent))
        for other in (other for one, other in target.disjoint if one == iri):
            yield Triple(NamedNode(iri), DISJOINT_WITH, NamedNode(other))


def main():
    with tempfile.TemporaryDirectory() as folder:
        triples = Path(folder, "dbo.nt")
        serialize((quad.triple for quad in parse(path=sys.argv[1])), triples)
        target = load_target(triples)
    prefixes = {name: PREFIXES[name] for name in ("dbo", "owl", "rdfs")}
    text = serialize(skeleton(target), format=RdfFormat.TURTLE, prefixes=prefixes)
    bundled.DBPEDIA.write_bytes(CREDIT + text)


if __name__ == "__main__":
    main()
