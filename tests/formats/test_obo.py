from pathlib import Path

import pytest

from slhcat_kg.model.errors import InputError
from slhcat_kg.store.inputs.loading import load_ontology
from tests.evolve.worlds import OBO
from tests.helpers import select, shared

TEXT = r"""format-version: 1.2
ontology: organs
idspace: EX http://example.org/

[Term]
id: T:1
name: heart ! a comment
def: "A \"pump\"." [url:http\://example.org/a b, ISBN:1 and 2]
exact_synonym: "cor" []
synonym: "ticker" RELATED [x y]
alt_id: T:7
is_a: EX:Organ {source="somebody"} ! organ
relationship: part_of T:2

[Term]
id: T:2
is_obsolete: true
replaced_by: T:1

[Typedef]
id: part_of
xref: BFO:0000050
"""


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
def test_terms_become_owl(text):
    Path("organs.OBO").write_bytes(text.encode())
    ontology = load_ontology(Path("organs.OBO")).entities
    heart, gone = ontology[OBO + "T_1"], ontology[OBO + "T_2"]
    assert (heart.label, heart.synonyms, heart.loose_synonyms) == ("heart", {"cor"}, {"ticker"})
    assert heart.definitions == {'A "pump".'}
    assert (heart.parents, heart.absorbed) == ({"http://example.org/Organ"}, {OBO + "T_7"})
    assert [a.text for a in heart.axioms] == [f"subClassOf (<{OBO}BFO_0000050> some <{OBO}T_2>)"]
    assert (gone.obsolete, gone.replaced_by) == (True, {OBO + "T_1"})


def test_a_bad_line_is_named_or_skipped(store):
    Path("bad.obo").write_text(TEXT.replace("alt_id: T:7", "is_a"))
    with pytest.raises(InputError, match=r"bad\.obo:11: malformed OBO: is_a"):
        store.load("bad.obo")
    [record] = store.load("bad.obo", skip_bad_lines=True)
    assert record.files[0].skipped_lines == [11]
    assert select(store, "SELECT ?name { obo:T_1 rdfs:label ?name }") == [("heart",)]


def test_an_address_in_an_xref_may_hold_escapes(store):
    Path("a.obo").write_text("[Term]\nid: T:1\n" + r"xref: https://example.org/a\,b,c")
    store.load("a.obo")
    assert select(store, "SELECT ?x { [] oboInOwl:hasDbXref ?x }") == [
        ("https://example.org/a,b,c",)
    ]


def test_a_real_file_that_a_strict_parser_refuses():
    """Its twin, mondo-doid/2019-07, is read by the test of the neighbourhood labels."""
    ontology = load_ontology(shared("data/evolution/oncotree-doid/2018-12/target.obo.gz")).entities
    assert sum(not entity.is_property for entity in ontology.values()) == 4263
