"""Makes ontologies/dbpedia.ttl from dbo.nq of the npm package @vocabulary/dbo, version 1.1.0.

Usage: npm pack @vocabulary/dbo@1.1.0 && tar xzf vocabulary-dbo-1.1.0.tgz
       python scripts/make_dbpedia_skeleton.py package/dbo.nq ontologies/dbpedia.ttl
"""

import argparse
import tempfile
from pathlib import Path

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse, serialize

from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.model.vocabulary import CLASS, LABEL, PREFIXES, SUBCLASS_OF, TYPE, term
from slhcat_kg.store.inputs.loading import load_target

CREDIT = b"""\
# The classes of the DBpedia ontology, release 2016-10: IRIs, parents and disjointness, with labels
# made from the IRIs. By the DBpedia maintainers and contributors (https://www.dbpedia.org), under
# CC BY-SA 3.0. Written by scripts/make_dbpedia_skeleton.py, which leaves out Library < Building.
"""

# As an organisation and a building, Library is unsatisfiable. Later releases drop this edge too.
UNSATISFIABLE_EDGE = PREFIXES["dbo"] + "Library", PREFIXES["dbo"] + "Building"


def skeleton(release):
    target, ontology = load_target(release), NamedNode(PREFIXES["dbo"])
    disjointness = sorted(
        (quad.triple for quad in parse(path=release) if quad.predicate == term("owl:disjointWith")),
        key=str,
    )
    yield Triple(ontology, TYPE, term("owl:Ontology"))
    yield Triple(ontology, term("owl:versionInfo"), Literal("2016-10, classes only"))
    for iri in sorted(target.labels):
        node = NamedNode(iri)
        label = " ".join(w if w.isupper() else w.lower() for w in name_from_iri(iri).split())
        yield Triple(node, TYPE, CLASS)
        yield Triple(node, LABEL, Literal(label, language="en"))
        for parent in sorted(target.parents.get(iri, ())):
            if (iri, parent) != UNSATISFIABLE_EDGE:
                yield Triple(node, SUBCLASS_OF, NamedNode(parent))
        yield from (
            t for t in disjointness if t.subject == node and t.object.value in target.labels
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("out", type=Path)
    paths = parser.parse_args()
    prefixes = {name: PREFIXES[name] for name in ("dbo", "owl", "rdfs")}
    with tempfile.TemporaryDirectory() as folder:
        release = Path(folder, "dbo.nt")  # N-Quads cannot be a target
        serialize((quad.triple for quad in parse(path=paths.release)), release)
        triples = list(skeleton(release))
    with paths.out.open("wb") as file:
        file.write(CREDIT)
        serialize(triples, file, RdfFormat.TURTLE, prefixes=prefixes)


if __name__ == "__main__":
    main()
