"""Properties, imported terms, and the columns of SSSOM."""

import csv
from pathlib import Path

import pytest

from slhcat_kg.align import export
from slhcat_kg.evolve import diff
from slhcat_kg.match import Matching, check, match
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.mapping import Relation
from tests.helpers import decisions, select, turtle
from tests.match.worlds import ontology, pairs, relations

CLASSES = {"Person": "person", "Book": "book", "Club": "club"}


def with_properties(side, *properties):
    lines = []
    for name, domain, range_ in map(str.split, properties):
        kind = "Datatype" if ":" in range_ else "Object"
        range_ = range_ if ":" in range_ else f"{side}:{range_}"
        lines.append(
            f"{side}:{name} a owl:{kind}Property ; "
            f"rdfs:domain {side}:{domain} ; rdfs:range {range_} ."
        )
    return ontology(side, CLASSES, "\n".join(lines))


@pytest.fixture
def libraries():
    ours = "hasName Person xsd:string", "writesBook Person Book", "hasPart Book Book"
    theirs = "name Club xsd:string", "wrote Person Book", "partOf Book Book"
    return (
        with_properties("s", *ours, "hasClubMember Club Person", "born Person xsd:date"),
        with_properties("t", *theirs, "member Club Person", "born Person Club"),
    )


def properties_in(alignment):
    found = relations(alignment)
    return {pair for pair in found if found[pair] is Relation.EQUIVALENT_PROPERTY}


def test_properties_match_by_name_domain_and_range(libraries, store):
    found = match(*libraries, out=["m.ttl", "m.sssom.tsv", "m.rdf"], store=store)
    assert properties_in(found) == {("writesBook", "wrote"), ("hasClubMember", "member")}
    assert len(select(store, "SELECT * { ?a owl:equivalentProperty ?b }")) == 2
    export(["all.ttl", "again.sssom.tsv"], store=store)
    assert Path("again.sssom.tsv").read_bytes() == Path("m.sssom.tsv").read_bytes()
    for name in "m.ttl", "all.ttl":
        text = Path(name).read_text()
        assert "t/wrote> a owl:ObjectProperty" in text and "t/wrote> a owl:Class" not in text
    for name in "m.ttl", "m.sssom.tsv", "m.rdf":
        assert check(name, source=libraries[0], target=libraries[1], store=store) == []


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("cites", "isCitedIn", False),
        ("sends", "sentTo", False),
        ("supervises", "hasSupervisor", False),
        ("hasAuthor", "authorOf", False),
        ("hasEmployer", "hasEmployee", False),
        ("hasOwner", "ownedBy", True),
        ("publishes", "publisherOf", True),
        ("hasAuthor", "writtenBy", True),
        ("birthPlace", "placeOfBirth", True),
    ],
)
def test_a_name_shows_which_way_a_property_points(one, other, is_same):
    files = with_properties("s", f"{one} Club Club"), with_properties("t", f"{other} Club Club")
    assert bool(properties_in(match(*files))) == is_same


def test_a_property_has_the_ends_of_its_inverse():
    stated = "s:owns a owl:ObjectProperty . s:p owl:inverseOf s:owns ; a owl:ObjectProperty ; "
    source = ontology("s", CLASSES, stated + "rdfs:domain s:Book ; rdfs:range s:Person .")
    assert properties_in(match(source, with_properties("t", "owns Person Book")))
    assert not properties_in(match(source, with_properties("t", "owns Club Person")))


def test_another_verdict_on_properties_is_reported_and_not_overruled(libraries):
    ends = "http://example.org/s/writesBook", "http://example.org/t/wrote"
    found = match(*libraries, decisions=decisions((*ends, "skos:closeMatch")))
    assert properties_in(found) == {("hasClubMember", "member")}
    assert len(found.unused_verdicts) == 1


def test_a_row_on_properties_has_a_name_as_it_is_written(libraries):
    match(*libraries, out="m.sssom.tsv")
    assert "object_id\twrites Book\t" in Path("m.sssom.tsv").read_text()


def test_the_summary_and_the_report_take_properties(libraries, cli):
    done = cli("match", *libraries, "--out", "m.ttl", "--report", "report.html")
    assert "Mapped 3 of 3 classes" in done.err and "Mapped 2 properties" in done.err
    assert "wrote" in Path("report.html").read_text()
    assert "owl:equivalentProperty" in cli("explain", "writes book").out


def test_verdicts_on_properties_are_obeyed(libraries):
    s, t = "http://example.org/s/", "http://example.org/t/"
    verdicts = decisions(
        (s + "writesBook", f"not {t}wrote", "owl:equivalentProperty"),
        (s + "hasName", t + "name", "owl:equivalentProperty"),
    )
    found = match(*libraries, decisions=verdicts)
    assert properties_in(found) == {("hasName", "name"), ("hasClubMember", "member")}
    assert not found.unused_verdicts


def test_a_row_says_what_matched():
    source = ontology("s", {"a": "hepar", "b": "renal artery"}, 's:a skos:altLabel "Livers" .')
    match(source, ontology("t", {"a": "liver", "b": "kidney artery"}), out="m.sssom.tsv")
    lines = [line for line in Path("m.sssom.tsv").read_text().splitlines() if line[0] != "#"]
    columns = "mapping_justification", "subject_match_field", "object_match_field", "match_string"
    equal, alike = ([row[c] for c in columns] for row in csv.DictReader(lines, delimiter="\t"))
    assert equal == ["semapv:LexicalMatching", "oboInOwl:hasExactSynonym", "rdfs:label", "Livers"]
    assert alike[0] == "semapv:LexicalSimilarityThresholdMatching"
    assert alike[1:] == ["rdfs:label", "rdfs:label", "renal artery|kidney artery"]


def cells(name="cells", nucleus="nucleus"):
    terms = {"CELLS:1": "neuron", "ZZ:1": nucleus, "ZZ:2": "axon", "YY:1": "brain"}
    stanzas = (f"[Term]\nid: {curie}\nname: {label}\n" for curie, label in terms.items())
    Path(f"{name}.obo").write_text("\n".join(["ontology: cells\n", *stanzas]))
    return f"{name}.obo"


def test_imported_terms_are_counted_and_left_out_unless_asked_for(cli):
    others = 't:d rdfs:label "axon" . t:e a owl:AnnotationProperty .'
    target = ontology("t", {"a": "neuron", "b": "nucleus", "c": "brain"}, others)
    done = cli("match", cells(), target, "--out", "m.ttl")
    assert "Left out of the source: 3 imported (ZZ 2, YY 1)" in done.err
    assert "Left out of the target: 1 for annotation only; 1 with a label but no type" in done.err
    assert "Mapped 1 of 1 class" in done.err
    assert len(match(cells(), target, settings=Matching(with_imports=True)).mappings) == 3
    assert pairs(match(cells(), target, settings=Matching(namespaces=["ZZ"]))) == {("ZZ_1", "b")}
    with pytest.raises(InputError, match="nothing is in the namespace GO"):
        match(cells(), target, settings=Matching(namespaces=["GO"]))


def test_an_ontology_keeps_its_other_namespaces_on_its_own_site():
    source = turtle(
        Path("a.ttl"),
        """<http://a.example/core> a owl:Ontology .
        <http://a.example/core#Lake> a owl:Class ; rdfs:label "lake" .
        <http://a.example/more#River> a owl:Class ; rdfs:label "river" .
        <http://b.example/core#Sea> a owl:Class ; rdfs:label "sea" .""",
    )
    target = ontology("t", {"a": "lake", "b": "river", "c": "sea"})
    assert pairs(match(source, target)) == {("Lake", "a"), ("River", "b")}


def test_diff_has_the_same_filter():
    files = cells("old"), cells("new", nucleus="cell nucleus")
    assert [local_name(change.entity) for change in diff(*files, namespaces=["ZZ"])] == ["ZZ_1"]
    assert diff(*files, namespaces=["CELLS", "http://purl.obolibrary.org/obo/YY_"]) == []
