"""Mappings keep their meaning on the way from other tools, and to them."""

from pathlib import Path

import pytest
from pyoxigraph import parse

from slhcat_kg.align import align
from slhcat_kg.evolve import impact
from slhcat_kg.formats.mappings.alignment_xml import NAMESPACE
from slhcat_kg.match import check
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.vocabulary import PREFIXES
from slhcat_kg.store.inputs.loading import read_mappings
from tests.helpers import EX, read_by_sssom_py, select, turtle

SIDES = f"@prefix s: <{EX}s/> . @prefix t: <{EX}t/> .\n"


def ontologies():
    def body(p):
        return f"""{p}:Pond a owl:Class ; owl:disjointWith {p}:Hill . {p}:Hill a owl:Class .
            {p}:depth a owl:DatatypeProperty . {p}:feeds a owl:ObjectProperty ."""

    return [turtle(Path(f"{p}.ttl"), SIDES + body(p)) for p in "st"]


def test_a_negated_row_of_the_owl_form_is_no_mapping(store):
    def row(subject, value, more=""):
        return f"""{subject} skos:exactMatch {value} . [] a owl:Axiom ; {more}
            owl:annotatedSource {subject} ; owl:annotatedProperty skos:exactMatch ;
            owl:annotatedTarget {value} ; sssom:mapping_justification semapv:LexicalMatching ."""

    negation = "sssom:predicate_modifier sssom:NegatedPredicate ;"
    rows = (
        row("s:Pond", "t:Pond"),
        row("s:Pond", "t:Hill", negation),
        row("s:Hill", "sssom:NoTermFound"),
    )
    path = turtle(Path("m.ttl"), SIDES + "\n".join(rows))
    found = {(local_name(m.object), m.negated) for m in read_mappings(path).rows}
    assert found == {("Pond", False), ("Hill", True)}
    source, target = ontologies()
    assert check(path, source=source, target=target) == []
    store.load(path)
    assert select(store, f"SELECT ?o {{ <{EX}s/Pond> ?p ?o }}", graphs=["m.ttl"]) == [
        (EX + "t/Pond",)
    ]


def cells(*rows, entity='<entity{n} rdf:resource="{iri}"/>'):
    body = "".join(
        "<map><Cell>"
        + "".join(entity.format(n=n, iri=f"{EX}{p}/{name}") for n, p in enumerate("st", 1))
        + f"<relation>{sign}</relation></Cell></map>"
        for name, sign in rows
    )
    start = f'<rdf:RDF xmlns="{NAMESPACE}" xmlns:rdf="{PREFIXES["rdf"]}"><Alignment>'
    Path("m.rdf").write_text(f"{start}{body}</Alignment></rdf:RDF>")
    return Path("m.rdf")


def test_cells_between_properties_stay_between_properties(store):
    path, (source, target) = cells(("Pond", "="), ("depth", "="), ("feeds", "&gt;")), ontologies()
    impact(path, source_old=source, target_old=target, patched="m.ttl")
    said = {
        (q.subject.value.removeprefix(EX), *(local_name(t.value) for t in (q.predicate, q.object)))
        for q in parse(path="m.ttl")
        if q.subject.value.startswith(EX) and "label" not in q.predicate.value
    }
    kinds = {"Pond": "Class", "depth": "DatatypeProperty", "feeds": "ObjectProperty"}
    assert said == {
        *((f"{p}/{name}", "type", kind) for p in "st" for name, kind in kinds.items()),
        ("s/Pond", "equivalentClass", "Pond"),
        ("s/depth", "equivalentProperty", "depth"),
        ("t/feeds", "subPropertyOf", "feeds"),
    }
    store.load([path, source, target])
    query = "SELECT ?s { ?s owl:equivalentProperty ?o }"
    assert select(store, query, graphs=["m.rdf"]) == [(EX + "s/depth",)]


@pytest.mark.parametrize(
    ("kind", "predicate"),
    [("Class", "equivalentClass"), ("Relation", "equivalentProperty"), ("Instance", "sameAs")],
)
def test_edoal_says_itself_what_its_entities_are(kind, predicate):
    path = cells(("x", "="), entity=f'<entity{{n}}><{kind} rdf:about="{{iri}}"/></entity{{n}}>')
    assert [local_name(m.predicate) for m in read_mappings(path).asserted] == [predicate]


def test_sssom_py_and_a_spreadsheet_get_what_align_meant():
    labels = {
        "Újpest_players": "Újpest FC players",
        "%C3%9Ajpest_albums": "=1+1 albums",
        "Lakes_of_Åland–Turku": "'+44 songs",
        "湖": "@home lakes",
        "Pokémon:_Black_episodes": "Újpest episodes",
    }
    body = "".join(
        f'<{EX}{name}> a owl:Class ; rdfs:label "{text}" .' for name, text in labels.items()
    )
    align([turtle(Path("s.ttl"), body)], out="m.sssom.tsv")
    ours = read_mappings(Path("m.sssom.tsv")).asserted
    assert {m.subject.removeprefix(EX): m.subject_label for m in ours} == labels
    theirs = read_by_sssom_py("m.sssom.tsv")
    assert [row["subject_id"] for row in theirs] == [m.subject for m in ours]
    assert {row["subject_label"][0] for row in theirs} == {"Ú", "'"}
