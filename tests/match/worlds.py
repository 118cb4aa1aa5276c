"""Small ontologies to match."""

from pathlib import Path

from slhcat_kg.match import Matching, match
from slhcat_kg.model.iris import local_name
from tests.helpers import turtle

PREFIXES = """@prefix s: <http://example.org/s/> . @prefix t: <http://example.org/t/> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def ontology(side, classes, extra=""):
    """`classes` gives each local name its label, then perhaps " < " and its parent."""
    lines = []
    for name, text in classes.items():
        label, _, parent = text.partition(" < ")
        lines.append(f'{side}:{name} a owl:Class ; rdfs:label "{label}" .')
        lines += [f"{side}:{name} rdfs:subClassOf {side}:{parent} ."] * bool(parent)
    return turtle(Path(f"{side}.ttl"), PREFIXES + "\n".join(lines) + extra)


def pairs(alignment):
    return {(local_name(m.subject), local_name(m.object)) for m in alignment.mappings}


def matched(source, target, extra=("", ""), **settings):
    files = ontology("s", source, extra[0]), ontology("t", target, extra[1])
    return pairs(match(*files, settings=Matching(**settings)))


def relations(alignment):
    return {(local_name(m.subject), local_name(m.object)): m.relation for m in alignment.mappings}
