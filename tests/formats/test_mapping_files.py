from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from slhcat_kg.formats.mappings.files import write_mappings
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import escaped
from slhcat_kg.model.mapping import Mapping, Scope
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.vocabulary import iri_of
from slhcat_kg.store.inputs.loading import read_mappings
from tests.helpers import EX, select, shared

TABLE = f"""# curie_map:
#   ex: {EX}
subject_id\tpredicate_id\tobject_id\tpredicate_modifier\tconfidence
ex:a\tskos:exactMatch\tex:b\t\t0.5
ex:c\tskos:broadMatch\tex:d\t\t
ex:e\tskos:narrowMatch\tex:f\t\t1
ex:g\towl:equivalentClass\tex:h\tNot\t
"""


def saved(path, mappings):
    with Path(path).open("wb") as file:
        write_mappings(file, Path(path), mappings, {})
    return read_mappings(Path(path)).rows


def read(text, name="m.sssom.tsv", **reading):
    Path(name).write_bytes(text.encode())
    return read_mappings(Path(name), Reading(**reading))


@pytest.mark.parametrize("suffix", [".sssom.tsv", ".rdf", ".ttl", ".owl"])
def test_all_three_scopes_are_kept_and_a_negation_is_no_triple(store, suffix):
    again = saved("again" + suffix, read(TABLE).rows)
    scopes = {m.subject[-1]: m.scope for m in again if not m.negated}
    assert scopes == {"a": Scope.EQUAL, "c": Scope.NARROWER, "e": Scope.BROADER}
    store.load("again" + suffix)
    assert select(store, f"SELECT ?p {{ <{EX}a> ?p <{EX}b> }}")
    assert not select(store, f"SELECT ?p {{ <{EX}g> ?p <{EX}h> }}")


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", ";").replace("0.5", "0,5"),
        lambda text: text.replace("\t", ","),
        lambda text: text.replace("subject_id", "My mappings\n\nSubject ID") + "\t\t\n",
        lambda text: text.replace("map:\n", "map:\t\t\t\n").replace("Not", "NOT"),
        lambda text: text.replace("Not", "Not."),
        lambda text: text.replace("Not", "\uff2e\uff4f\uff54"),
    ],
)
def test_a_table_as_people_save_it(resaved):
    assert read(resaved(TABLE), "m.CSV").rows == read(TABLE).rows


def test_an_undeclared_prefix_can_be_supplied():
    bare = TABLE.split("\n", 2)[2]
    with pytest.raises(
        InputError, match="tsv:2: subject_id uses the undeclared prefix 'ex'"
    ) as error:
        read(bare)
    assert "--prefix ex=IRI" in error.value.hint
    assert read(bare, prefixes={"ex": EX}).rows == read(TABLE).rows


def test_a_bad_row_is_named_or_reported():
    text = TABLE.replace("ex:d", "")
    with pytest.raises(InputError, match="tsv:5: object_id is empty"):
        read(text)
    assert read(text, skip_bad_lines=True).skipped_lines == [5]


iris = st.text("ab/#:%&'(),;=é 漢", min_size=1, max_size=8).map(lambda name: escaped(EX + name))
labels = st.text("ab\"'\t\n\\,;#=+-@<&é漢 ", min_size=1, max_size=8)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(iris, iris, labels, st.floats(0, 1))
def test_awkward_iris_and_labels_read_back(subject, value, label, confidence):
    predicate, why = iri_of("rdfs:subClassOf"), iri_of("semapv:LexicalMatching")
    mapping = Mapping(subject, predicate, value, confidence, why, False, label, label)
    for suffix in (".sssom.tsv", ".csv", ".ttl", ".nt", ".owl"):
        assert saved("m" + suffix, [mapping]) == [mapping], suffix
    assert saved("m.rdf", [mapping]) == [Mapping(subject, predicate, value, confidence)]


@pytest.mark.parametrize(
    ("name", "count"),
    {
        "sssom/real/mp_hp_eye_impc.sssom.tsv": 47,
        "sssom/real/mondo_broadmatch_icd10cm.sssom.tsv": 79,
        "sssom/real/fbbt-common.sssom.tsv": 468,
        "sssom/real/health-ri-mappings.tsv": 304 - 241,
        "sssom/real/biomappings-unsure.sssom.tsv": 105,
        "sssom/real/sweet-envo_cryosphere.sssom.tsv": 151,
        "sssom/real/mids_dwc-a_biology_1.sssom.tsv": 65,
        "sssom/real/gold-to-mixs.sssom.tsv": 118,
        "sssom/real/prov-bfo-mappings.sssom.csv": 76,
        "oaei/anatomy/reference.rdf": 1516,
        "oaei/anatomy/systems/AML-2018.rdf": 1499,
        "oaei/anatomy/systems/LogMap-2018.rdf": 1407,
        "oaei/anatomy/systems/LogMapBio-2018.rdf": 1563,
        "oaei/anatomy/systems/LogMapLt-2018.rdf": 1155,
        "oaei/largebio-fma-nci/reference.rdf.gz": 3024,
        "oaei/largebio-fma-nci/systems/AML-2018.rdf.gz": 2723,
        "oaei/largebio-fma-nci/systems/LogMap-2018.rdf.gz": 2747,
    }.items(),
)
def test_published_files(name, count):
    assert len(read_mappings(shared(f"data/{name}")).asserted) == count


def test_the_references_of_conference():
    files = shared("data/oaei/conference/ra1").iterdir()
    assert sum(len(read_mappings(path).asserted) for path in files) == 305


def test_the_examples_of_the_specification():
    """Every row is a mapping, but for those about a literal or about no term."""
    without_an_end = {"rdfs literal", "sssom:NoTermFound"}
    paths = list(shared("data/sssom/spec").rglob("*.tsv"))
    assert paths
    for path in paths:
        lines = path.read_text("utf-8").splitlines()
        rows = [line for line in lines if line.strip() and not line.startswith("#")][1:]
        mappings = [row for row in rows if not without_an_end & set(row.split("\t"))]
        assert len(read_mappings(path).rows) == len(mappings), path.name


@pytest.mark.parametrize(
    ("name", "message", "reading", "count"),
    [
        ("DwC-MIxS_mappingSemantic-2.0.0", ":54: object_id is empty", Reading(True), 30),
        (
            "wikidata-ro",
            "undeclared prefix",
            Reading(prefixes=dict.fromkeys(["wikidata", "RO", "BFO"], EX)),
            28,
        ),
    ],
)
def test_published_files_that_need_an_option(name, message, reading, count):
    path = shared(f"data/sssom/real/{name}.sssom.tsv")
    with pytest.raises(InputError, match=message):
        read_mappings(path)
    assert len(read_mappings(path, reading).rows) == count
