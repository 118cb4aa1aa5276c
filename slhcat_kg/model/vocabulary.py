"""The RDF terms that are read and written."""

from pyoxigraph import NamedNode

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dct": "http://purl.org/dc/terms/",
    "dbo": "http://dbpedia.org/ontology/",
    "sssom": "https://w3id.org/sssom/",
    "semapv": "https://w3id.org/semapv/vocab/",
    "slhcat": "urn:slhcat-kg:vocabulary#",
}


def term(curie: str) -> NamedNode:
    prefix, name = curie.split(":", 1)
    return NamedNode(PREFIXES[prefix] + name)


BUILT_IN = tuple(PREFIXES[prefix] for prefix in ("rdf", "rdfs", "owl", "xsd"))

TYPE = term("rdf:type")
LABEL = term("rdfs:label")
CLASS = term("owl:Class")
SUBCLASS_OF = term("rdfs:subClassOf")
DISJOINT_WITH = term("owl:disjointWith")
BROADER = term("skos:broader")
