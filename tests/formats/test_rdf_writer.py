from pathlib import Path

import pytest
import rdflib
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from slhcat_kg.formats.mappings import owl
from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.labels import Label

TEXT = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"]) | st.sampled_from("\t\r\n")
)


def write_rdf(paths, statements):
    Alignment([], {}, []).write(*paths, as_rdf=statements)


def labelled(text):
    return lambda: [owl.declaration("http://x.org/a", Label(text), is_class=False)]


@pytest.mark.parametrize("name", ["out.ttl", "out.nt", "out.owl"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=TEXT)
def test_another_parser_reads_any_label_back_unchanged(name, text):
    write_rdf([Path(name)], labelled(text))
    assert [str(label) for label in rdflib.Graph().parse(name).objects()] == [text]


def test_characters_that_xml_forbids_are_replaced():
    write_rdf([Path("out.owl")], labelled("a\x01b"))
    assert [str(label) for label in rdflib.Graph().parse("out.owl").objects()] == ["a\ufffdb"]


def test_a_failure_in_the_second_file_changes_neither(tmp_path):
    paths = [tmp_path / "a.ttl", tmp_path / "b.nt"]
    write_rdf(paths, labelled("old"))
    calls = []

    def failing():
        calls.append(1)
        if len(calls) == 2:
            raise OSError(28, "No space left on device")
        return labelled("new")()

    with pytest.raises(InputError, match=r"b\.nt: cannot be written: No space"):
        write_rdf(paths, failing)
    assert sorted(tmp_path.iterdir()) == paths
    assert all("old" in path.read_text() for path in paths)


def test_a_link_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real.ttl", tmp_path / "link.ttl"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_rdf([link], labelled("new"))
    assert link.is_symlink()
    assert ("new" in real.read_text(), real.stat().st_mode & 0o777) == (True, 0o600)
