"""Qualifiers and kinds of relation, against OWL that is written out from the specification."""

import shutil
from pathlib import Path

import pytest
from pyoxigraph import CanonicalizationAlgorithm, Dataset, Quad, RdfFormat, parse

from slhcat_kg.evolve.changes import compare
from slhcat_kg.formats.ontologies.obo import obo_statements
from slhcat_kg.formats.ontologies.rdf_writer import triples_in
from slhcat_kg.match import check
from slhcat_kg.model.errors import InputError
from slhcat_kg.store.inputs.loading import load_ontology, load_target, temporary_graphs
from slhcat_kg.store.ontology.axioms import Axioms
from slhcat_kg.store.ontology.facts import ontology_in
from tests.evolve.worlds import OBO, obo, sssom
from tests.helpers import HEADER, select, shared

TYPEDEFS = """
[Typedef]
id: has
xref: RO:1

[Typedef]
id: never_in
xref: RO:2
is_metadata_tag: true
is_class_level: true

[Typedef]
id: RO:3
is_class_level: true
is_metadata_tag: false
"""
IN_CARP = '{gci_relation="has", gci_filler="T:carp"}'


def on(rest, relation="RO_1"):
    return f"[ a owl:Restriction ; owl:onProperty obo:{relation} ; {rest} ]"


def both(*operands, operator="intersectionOf"):
    return f"[ a owl:Class ; owl:{operator} ({' '.join(operands)}) ]"


def count(kind, number):
    return on(f'owl:{kind} "{number}"^^xsd:nonNegativeInteger ; owl:onClass :b')


SOME, ONLY = on("owl:someValuesFrom :b"), on("owl:allValuesFrom :b")
NONE = on("owl:allValuesFrom [ a owl:Class ; owl:complementOf :b ]")
CONDITIONAL = both(":a", on("owl:someValuesFrom :carp"))
EXPRESSIONS = {
    "has T:b": SOME,
    'has T:b {source="cardinality=2, {x}"} ! {cardinality="3"}': SOME,
    'has T:b {all_some="true"}': SOME,
    'has T:b {all_only="false"}': SOME,
    'has T:b {all_only="true"}': ONLY,
    'has T:b {all_only="true", all_some="true"}': both(SOME, ONLY),
    'has T:b {cardinality="0"}': NONE,
    'has T:b {maxCardinality="0"}': NONE,
    'has T:b {source="x", cardinality="2"} ! b': count("qualifiedCardinality", 2),
    "has T:b {cardinality=2, all_only=true}": count("qualifiedCardinality", 2),
    'has T:b {minCardinality="0"}': count("minQualifiedCardinality", 0),
    'has T:b {maxCardinality="4"}': count("maxQualifiedCardinality", 4),
    'has T:b {minCardinality="2", maxCardinality="4"}': both(
        count("minQualifiedCardinality", 2), count("maxQualifiedCardinality", 4)
    ),
    "RO:3 T:b": on("owl:hasValue :b", "RO_3"),
    'RO:3 T:b {all_only="true"}': on("owl:allValuesFrom :b", "RO_3"),
}
AXIOMS = {
    f"is_a: T:b {IN_CARP}": f"{CONDITIONAL} rdfs:subClassOf :b",
    f"equivalent_to: T:b {IN_CARP}": f"{CONDITIONAL} owl:equivalentClass :b",
    f"disjoint_from: T:b {IN_CARP}": f"{CONDITIONAL} owl:disjointWith :b",
    f"relationship: has T:b {IN_CARP}": f"{CONDITIONAL} rdfs:subClassOf {SOME}",
    f'relationship: has T:b {{cardinality="0", {IN_CARP[1:]}': (
        f"{CONDITIONAL} rdfs:subClassOf {NONE}"
    ),
    f"intersection_of: T:c {IN_CARP}\nintersection_of: has T:b {IN_CARP}": (
        f"{CONDITIONAL} owl:equivalentClass {both(':c', SOME)}"
    ),
    f"union_of: T:b {IN_CARP}\nunion_of: T:c": (
        f"{CONDITIONAL} owl:equivalentClass {both(':b', ':c', operator='unionOf')}"
    ),
    "relationship: never_in T:b": ":a obo:RO_2 :b",
    "relationship: RO:2 T:b": ":a obo:RO_2 :b",
    "intersection_of: T:c\nintersection_of: never_in T:b": ":a rdfs:subClassOf :c ; obo:RO_2 :b",
}
for written, meant in EXPRESSIONS.items():
    AXIOMS[f"relationship: {written}"] = f":a rdfs:subClassOf {meant}"
    AXIOMS[f"intersection_of: T:c\nintersection_of: {written}"] = (
        f":a owl:equivalentClass {both(':c', meant)}"
    )


def one_term(lines):
    Path("a.obo").write_text(f"[Term]\nid: T:a\n{lines}\n{TYPEDEFS}")
    return Path("a.obo")


def canonical(triples):
    dataset = Dataset(Quad(t.subject, t.predicate, t.object) for t in triples)
    dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


@pytest.mark.parametrize("lines", AXIOMS)
def test_clauses_mean_what_the_specification_says(lines):
    expected = parse(f"{HEADER} @prefix : <{OBO}T_> . {AXIOMS[lines]} .", RdfFormat.TURTLE)
    without, found = (set(triples_in(obo_statements(one_term(text)))) for text in ("", lines))
    assert canonical(found - without) == canonical(expected)


@pytest.mark.parametrize(
    ("qualifiers", "cause"),
    [
        ('cardinality="two"', "cardinality must be a whole number, not 'two'"),
        ('minCardinality="-1"', "minCardinality must be a whole number"),
        ('all_only="yes"', "all_only must be true or false"),
        ('gci_relation="has"', "a condition needs both"),
        ('gci_relation="has", gci_filler="a carp"', "gci_filler must be an id"),
        ('gci_relation="", gci_filler="T:carp"', "gci_relation must be an id"),
    ],
)
def test_a_qualifier_without_a_meaning_is_named_or_skipped(store, qualifiers, cause):
    path = one_term(f"is_a\nrelationship: has T:b {{{qualifiers}}}")
    with pytest.raises(InputError, match=rf"a\.obo:4: malformed OBO: {cause}"):
        store.load(path)
    [record] = store.load(path, skip_bad_lines=True)
    assert record.files[0].skipped_lines == [3, 4]
    assert select(store, "SELECT ?parent { ?child rdfs:subClassOf ?parent }") == []


def fishes(path="fishes.obo", in_sharks="T:cartilage"):
    in_shark = IN_CARP.replace("carp", "shark")
    terms = {
        "T:bone": "bone",
        "T:cartilage": "cartilage; disjoint_from: T:bone",
        "T:ray": f"fin ray; is_a: T:bone {IN_CARP}; is_a: {in_sharks} {in_shark}",
        "T:spine": f"spine; disjoint_from: T:bone {in_shark}; equivalent_to: T:rod {IN_CARP}",
        "T:rod": "rod",
        "T:carp": "carp; relationship: never_in T:shark; relationship: RO:3 T:shark",
        "T:shark": 'shark; relationship: has T:bone {cardinality="0"}',
        "T:pair": 'pair; relationship: has T:rod {cardinality="2"}',
    }
    obo(path, terms).write_text(Path(path).read_text() + TYPEDEFS)
    return Path(path)


def test_a_conditional_axiom_is_no_edge():
    path = fishes()
    entities = load_ontology(path).entities.values()
    assert {bool(e.parents or e.equivalents) for e in entities} == {False}
    target = load_target(path)
    assert OBO + "T_ray" in target.labels and not any(target.parents.values())
    with temporary_graphs([path]) as graphs:
        assert Axioms.of(ontology_in(graphs)) == Axioms([], [(OBO + "T_bone", OBO + "T_cartilage")])


def test_a_changed_conditional_parent_is_a_change_but_no_move():
    [change] = compare(
        load_ontology(fishes()).entities, load_ontology(fishes("new.obo", "T:rod")).entities
    )
    part = f"(intersectionOf ((<{OBO}RO_1> some <{OBO}T_shark>), <{OBO}T_ray>))"
    assert (change.entity, change.kind) == (OBO + "T_ray", "restrictions")
    assert change.added == (f"{part} subClassOf <{OBO}T_rod>",)


@pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
def test_the_reasoner_heeds_conditions_and_counts():
    source = obo(
        "source.obo",
        {
            "S:any": "any ray",
            "S:carps": "ray of a carp; relationship: RO:1 T:carp; disjoint_from: T:bone",
            "S:bony": "bony shark; relationship: RO:1 T:bone",
            "S:single": 'single; relationship: RO:1 T:rod {maxCardinality="1"}',
            "S:many": 'many; relationship: RO:1 T:rod {minCardinality="2"}',
        },
    )
    rows = {"any": "ray", "carps": "ray", "bony": "shark", "single": "pair", "many": "pair"}
    mappings = sssom("m.tsv", [(f"S:{s}", f"T:{t}", "rdfs:subClassOf") for s, t in rows.items()])
    ontologies = {"source": source, "target": fishes()}
    assert not check(mappings, **ontologies)
    assert {(f.kind, f.entity) for f in check(mappings, **ontologies, reasoner=True)} == {
        ("unsatisfiable", f"{OBO}S_{name}") for name in ("carps", "bony", "single")
    }


def test_a_real_file_says_of_its_classes_what_its_owl_twin_does():
    ours, twin = (
        load_ontology(shared(f"data/published/ro.{kind}.gz")).entities for kind in ("obo", "owl")
    )
    axioms = [(iri, a) for iri, e in ours.items() if not e.is_property for a in e.axioms]
    assert sum(" only " in axiom.text for _, axiom in axioms) == 11
    assert [axiom.text for iri, axiom in axioms if axiom not in twin[iri].axioms] == []
