import bz2
import gzip
import lzma

import pyoxigraph
import pytest

from slhcat_kg.formats.ontologies.rdf_reader import load_rdf
from slhcat_kg.model.errors import InputError

GOOD = b'<http://x.org/a> <http://x.org/p> "S\xc3\xa3o" .\n'
OTHER = b'<http://x.org/b> <http://x.org/p> "b" .\n'
CUT = b'<http://x.org/c> <http://x.org/p> "cut,\n'
XML = """<?xml version="1.0" encoding="{encoding}"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="http://x.org/">
<rdf:Description rdf:about="{subject}"><x:p>São</x:p></rdf:Description>
</rdf:RDF>"""


def xml(encoding="utf-8", doctype="", subject="http://x.org/a"):
    return XML.format(encoding=encoding, doctype=doctype, subject=subject).encode(encoding)


@pytest.fixture
def database(tmp_path):
    return pyoxigraph.Store(tmp_path / "database")


@pytest.fixture
def load(tmp_path, database):
    def run(name, content, **options):
        (tmp_path / name).write_bytes(content)
        repairs = load_rdf(database, tmp_path / name, pyoxigraph.DefaultGraph(), **options)
        return sorted((q.subject.value, q.object.value) for q in database), repairs

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    {
        "a.nt": GOOD,
        "A.NT.GZ": gzip.compress(GOOD, mtime=0),
        "a.ttl.bz2": bz2.compress(GOOD),
        "a.nt.xz": lzma.compress(GOOD),
        "windows.ttl": b"\xef\xbb\xbf" + GOOD.replace(b"\n", b"\r\n"),
        "turtle.owl": b"@prefix x: <http://x.org/> .\n" + GOOD,
        "a.owl": xml(),
        "latin.rdf": xml("iso-8859-1"),
        "wide.rdf": xml("utf-16"),
        "entity.owl": xml(doctype='<!DOCTYPE r [<!ENTITY x "http://x.org/">]>', subject="&x;a"),
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_way_to_save_a_file_gives_the_same_triple(load, name, content):
    assert load(name, content)[0] == [("http://x.org/a", "São")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.nt", GOOD.replace(b"/a>", b"/a b>")),
        ("a.ttl", b'@prefix x: <http://x.org/> .\n<http://x.org/a b> x:p "S\xc3\xa3o" .'),
        ("a.owl", xml(subject="http://x.org/a b")),
    ],
    ids=["nt", "ttl", "owl"],
)
def test_spaces_in_iris_are_encoded_and_counted(load, name, content):
    triples, repairs = load(name, content)
    assert triples == [("http://x.org/a%20b", "São")]
    assert repairs.encoded_iris == {"http://x.org/a%20b"}


def test_a_repair_late_in_a_file_does_not_double_earlier_blank_nodes(load):
    blank = b'_:one <http://x.org/p> "1" .\n'
    triples, _ = load("a.nt", blank + OTHER * 50_000 + GOOD.replace(b"/a>", b"/a b>") + blank)
    assert len(triples) == 3


@pytest.mark.parametrize("name", ["a.nt", "dump.ttl"])
def test_a_bad_line_is_located_and_can_be_skipped_alone(load, database, name):
    content = GOOD * 40_000 + CUT + OTHER
    with pytest.raises(InputError, match="malformed") as caught:
        load(name, content)
    assert (caught.value.line, len(database)) == (40_001, 0)

    triples, repairs = load(name, content, skip_bad_lines=True)
    assert (len(triples), repairs.skipped_lines) == (2, [40_001])


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("name", "content", "problem", "line"),
    [
        ("a.nt", b"", "empty", None),
        ("a.csv", GOOD, "names no RDF format", None),
        ("a.nt.gz", GOOD, "decompressed", None),
        ("a.nt.bz2", bz2.compress(GOOD)[:-8], "decompressed", None),
        ("a.ttl", b"@prefix x: <http://x.org/> .\nx:a x:p y:b .", "prefix y", 2),
        ("a.nt", GOOD.replace(b"\xc3", b""), "UTF-8", 1),
        ("a.owl", xml()[:-12], "malformed XML", 3),
        (
            "a.owl",
            xml(doctype=f'<!DOCTYPE r [<!ENTITY e0 "a">{ENTITIES}]>', subject="&e12;"),
            "amplification",
            3,
        ),
        ("a.ttl", b"<a:a> <a:p> " + b"<<( <a:a> <a:p> " * 200, "nested", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_their_cause(load, name, content, problem, line):
    with pytest.raises(InputError, match=problem) as caught:
        load(name, content)
    assert (caught.value.path.name, caught.value.line) == (name, line)


def test_angle_brackets_in_labels_are_not_nesting(load):
    assert load("a.nt", b'<a:a> <a:p> "%s" .' % (b"<<" * 300))[0] == [("a:a", "<<" * 300)]


def test_relative_iris_do_not_reveal_the_folder(load):
    assert load("a.ttl", b'<#Lake> <a:p> "x" .')[0] == [("file:///a.ttl#Lake", "x")]
