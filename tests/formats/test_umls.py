import random
from pathlib import Path

import pytest

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.reading import Reading
from slhcat_kg.store.inputs.loading import read_mappings
from tests.evolve.worlds import OBO
from tests.helpers import EX, select, shared, turtle

PORTAL = "http://purl.bioontology.org/ontology/"
TEMPLATES = [f"FMA={EX}fma{{code}}", f"nci={EX}"]


def atom(concept, source, code, name="x", suppress="N"):
    return f"{concept}|ENG|P|L|PF|S|Y|A||||{source}|PT|{code}|{name}|0|{suppress}||\n"


def pairs(path, umls=TEMPLATES):
    mappings = read_mappings(Path(path), Reading(umls=umls)).rows
    return [(m.subject.removeprefix(EX), m.object.removeprefix(EX)) for m in mappings]


def test_the_shared_case():
    assert pairs(shared("cases/MRCONSO.RRF")) == [("fma1001", "C2001"), ("fma1002", "C2002")]


@pytest.mark.parametrize("seed", range(4))
def test_codes_that_share_a_concept_are_paired_in_any_order(seed):
    chance = random.Random(seed)
    atoms = [
        (
            f"C{chance.randrange(30)}",
            chance.choice(["FMA", "NCI", "MSH"]),
            code,
            'a "b',
            chance.choice("NNNO"),
        )
        for code in chance.choices(range(50), k=150)
    ]
    Path("MRCONSO.RRF").write_text("".join(atom(*fields) for fields in atoms))
    live = [fields for fields in atoms if fields[4] == "N"]
    assert set(pairs("MRCONSO.RRF")) == {
        (f"fma{a[2]}", str(b[2]))
        for a in live
        for b in live
        if (a[0], a[1], b[1]) == (b[0], "FMA", "NCI")
    }


@pytest.mark.parametrize(
    ("spec", "code", "expected"),
    [
        ("MSH", "D005334", PORTAL + "MESH/D005334"),
        ("snomedct_us", "386661006", PORTAL + "SNOMEDCT/386661006"),
        ("MDR", "10037660", PORTAL + "MEDDRA/10037660"),
        ("NCBI", "9606", PORTAL + "NCBITAXON/9606"),
        ("ICD10CM", "R50.9", PORTAL + "ICD10CM/R50.9"),
        ("CST", "A B/C", PORTAL + "CST/A%20B/C"),
        ("MEDLINEPLUS", "511", PORTAL + "MEDLINEPLUS/C1"),
        ("HL7V3.0", "NOCODE", PORTAL + "HL7/C1"),
        ("FMA", "7088", "http://purl.org/sig/ont/fma/fma7088"),
        ("NCI", "C3038", "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#C3038"),
        ("HPO", "HP:0001945", OBO + "HP_0001945"),
        ("GO", "GO:0001660", OBO + "GO_0001660"),
        (f"HPO={OBO}HP_{{code}}", "HP:0001945", OBO + "HP_0001945"),
        (f"HPO={OBO}", "HP:0001945", OBO + "HP_0001945"),
        (f"GO={OBO}{{code}}", "GO:0001660", OBO + "GO_0001660"),
        (f"HPO={EX}hpo/", "HP:0001945", "hpo/0001945"),
        (f"HPO={EX}", "HP:0001945", "HP:0001945"),
        (f"HGNC={EX}gene/", "HGNC:5", "gene/5"),
    ],
)
def test_a_code_gets_the_iri_that_it_is_published_under(spec, code, expected):
    source = spec.partition("=")[0].upper()
    Path("MRCONSO.RRF").write_text(atom("C1", source, code) + atom("C1", "OMIM", 7))
    assert pairs("MRCONSO.RRF", [spec, "OMIM"]) == [(expected, PORTAL + "OMIM/7")]


def test_joining_by_label_counts_what_did_not_join(cli, store):
    atoms = [
        ("C1", "FMA", 1, "HEART"),
        ("C1", "NCI", "C7"),
        ("C2", "FMA", 2, "Fin"),
        ("C2", "NCI", "C8"),
    ]
    Path("MRCONSO.RRF").write_text("".join(atom(*fields) for fields in atoms))
    turtle(Path("fma.ttl"), ":Heart a owl:Class .")
    turtle(Path("nci.ttl"), ":C7 a owl:Class . :C8 a owl:Class .")
    done = cli("load", "MRCONSO.RRF", "nci.ttl", "--umls", "FMA=fma.ttl", "--umls", f"NCI={EX}")
    assert "1 of the 2 mapped codes of FMA did not join the ontology (such as 2, 'Fin')" in done.err
    assert select(store, "SELECT ?a ?b { ?a owl:equivalentClass ?b }") == [
        (EX + "Heart", EX + "C7")
    ]


@pytest.mark.parametrize(
    ("text", "umls", "message"),
    [
        (atom("C1", "FMA", 1), [], "needs two sources"),
        (atom("C1", "FMA", 1), TEMPLATES, "no line is from the source NCI"),
        (atom("C1", "CHV", 1), ["CHV", "MSH"], "the IRIs of the UMLS source CHV are not known"),
        (atom("C1", "FMA", 1) + "C2|ENG|P", TEMPLATES, r"RRF:2: not a line of MRCONSO"),
        (
            "".join(atom("C1", source, n) for source in ("FMA", "NCI") for n in range(1001)),
            TEMPLATES,
            "C1 has over 1,000 codes",
        ),
    ],
    ids=["no sources", "absent source", "unpublished source", "cut line", "crowded concept"],
)
def test_faults_are_named(text, umls, message):
    Path("MRCONSO.RRF").write_text(text)
    with pytest.raises(InputError, match=message):
        pairs("MRCONSO.RRF", umls)
