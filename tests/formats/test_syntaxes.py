import json
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from slhcat_kg.model.errors import InputError
from slhcat_kg.store.inputs.loading import load_ontology
from tests.helpers import EX, HEADER

TURTLE = HEADER + ':A a owl:Class ; rdfs:label "Café"@en-GB, "Kaffee"@de ; rdfs:subClassOf :B .'
RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'


@pytest.mark.parametrize("suffix", [".ttl", ".OWL", ".rdf", ".jsonld"])
@pytest.mark.parametrize("syntax", [RdfFormat.TURTLE, RdfFormat.RDF_XML, RdfFormat.JSON_LD])
def test_the_content_tells_the_syntax(syntax, suffix):
    path = Path("a" + suffix)
    path.write_bytes(b"\xef\xbb\xbf" + serialize(parse(TURTLE, RdfFormat.TURTLE), format=syntax))
    [(iri, entity)] = load_ontology(path).entities.items()
    assert (iri, entity.label, entity.parents) == (EX + "A", "Café", {EX + "B"})


def test_json_ld_with_a_named_graph():
    node = {"@id": "A", "@type": "http://www.w3.org/2002/07/owl#Class"}
    Path("a.json").write_text(json.dumps({"@context": {"@base": EX}, "@id": "g", "@graph": [node]}))
    assert list(load_ontology(Path("a.json")).entities) == [EX + "A"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Prefix: : <urn:a>\nOntology: <urn:b>", "this is OWL's Manchester syntax"),
        ("<!DOCTYPE html><html></html>", "this is a web page"),
        ('{"a":' * 100_000, "JSON is nested over 100 deep"),
        ('{"@id": "urn:a",', "malformed JSON"),
        (f"<rdf:RDF {RDF}>" + "<rdf:Description><rdf:value>" * 100_000, "nested over 1,000 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_read_is_named(text, message):
    Path("a.owl").write_text(text)
    with pytest.raises(InputError, match=rf"a\.owl:.*{message}"):
        len(load_ontology(Path("a.owl")).entities)
