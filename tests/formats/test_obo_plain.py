"""The quick way for plain lines, against fastobo's reading of the same lines."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from slhcat_kg.formats.ontologies.obo import obo_statements
from slhcat_kg.formats.ontologies.obo_plain import PlainLines
from slhcat_kg.formats.ontologies.rdf_writer import triples_in
from slhcat_kg.model.errors import InputError
from tests.helpers import shared

TAGS = "id is_a name comment def namespace alt_id xref synonym subset consider replaced_by"
PIECES = ["T:1", "EX:a.b-", "http:1", "has", "a b", '"é "', '""', "EXACT", "[]", "! c", "{", "\\"]
PIECES += [" ", " ", "\t", "\xa0", "\x85", ":", "_", "1"]
values = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)
lines = st.tuples(st.sampled_from(TAGS.split()), values).map(": ".join)


def read(path):
    skipped = []
    try:
        triples = set(map(str, triples_in(obo_statements(path, skipped))))
    except InputError as error:
        return str(error)
    return {triple for triple in triples if "_:" not in triple}, skipped


def read_by_fastobo(path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PlainLines, "split", lambda _, lines: ("", lines))
        return read(path)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.one_of(st.just("T:9"), values), st.lists(lines, max_size=20))
def test_any_lines_mean_the_same_either_way(identifier, clauses):
    header = "ontology: t\nidspace: EX http://example.org/\n"
    typedef = "[Typedef]\nid: has\nxref: RO:1\n"
    text = "\n".join([header, "[Term]", f"id: {identifier}", *clauses, typedef])
    (path := Path("t.obo")).write_text(text, "utf-8")
    assert read(path) == read_by_fastobo(path)


def test_a_published_file_means_the_same_either_way():
    path = shared("data/evolution/mondo-doid/2019-07/target.obo.gz")
    triples, _ = found = read(path)
    assert len(triples) > 50_000
    assert found == read_by_fastobo(path)
