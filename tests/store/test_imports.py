"""An ontology in several files: imported through Protégé's catalog, or named one by one."""

from pathlib import Path

import pytest

from slhcat_kg.evolve import diff
from slhcat_kg.store.inputs.loading import load_ontology
from tests.helpers import EX, hierarchy, select, turtle

CATALOG = f"""<catalog prefer="public" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
  <group id="Folder Repository" prefer="public" xml:base="">
    <uri name="{EX}waters" uri="my%20imports/waters.ofn"/>
    <uri name="{EX}gone" uri="gone.owl"/>
    <uri name="{EX}remote" uri="http://127.0.0.1:1/remote.owl"/>
    <uri name="{EX}main" uri="main.ttl"/>
    <uri name="{EX}unused" uri="unused.ttl"/>
  </group>
  <group xml:base="my%20imports/"><rewriteURI uriStartString="{EX}obo/" rewritePrefix="./"/></group>
</catalog>"""


def project(name, label="pond"):
    (folder := Path(name, "my imports")).mkdir(parents=True, exist_ok=True)
    Path(name, "catalog-v001.xml").write_text(CATALOG)
    turtle(Path(name, "unused.ttl"), ":Unused a owl:Class .")
    (folder / "z.obo").write_text(f"import: {EX}main\n[Term]\nid: Z:1\nname: {label}\n")
    (folder / "waters.ofn").write_text(
        f"Ontology(<{EX}waters> <{EX}1> Import(<{EX}obo/z.obo>) Declaration(Class(<{EX}Lake>)))"
    )
    header = ':m a owl:Ontology ; owl:versionInfo "2026" ; owl:imports :waters, :gone, :remote .'
    return turtle(Path(name, "main.ttl"), header + ":Hill a owl:Class .")


def test_imports_are_read_from_the_files_that_the_catalog_names(cli, store):
    main = project("a")
    ontology = load_ontology(main)
    assert {label.text for label in ontology.labels.values()} == {"Hill", "Lake", "pond"}
    assert ontology.facts.versions() == ["2026"]
    unread = [line.split()[2] for line in cli("load", main).err.splitlines() if "not read" in line]
    assert unread == [f"{EX}gone,", f"{EX}remote,"]

    [before] = store.load(main)
    assert store.load(main) == [before]
    store.load(project("a", "tarn"))
    assert select(store, "SELECT ?name { [] rdfs:label ?name }") == [("tarn",)]


def test_releases_may_differ_only_in_what_they_import():
    [change] = diff(project("a"), project("b", "tarn"))
    assert (change.removed, change.added) == (("pond",), ("tarn",))


def test_no_output_replaces_an_imported_file(cli):
    main = project("a")
    turtle(Path("a/gone.owl"), ":Cave a owl:Class .")
    source = hierarchy(Path("source.ttl"), ["Hill"])
    assert "is also an input" in cli("align", source, "--target", main, "--out", "a/gone.owl").err


@pytest.mark.parametrize("order", [1, -1])
def test_a_target_in_several_files(cli, store, order):
    source = hierarchy(Path("source.ttl"), ["Zorble", "Quarble"])
    turtle(Path("a.ttl"), ':A a owl:Class ; rdfs:label "zorble" .')
    turtle(Path("b.ttl"), ':B a owl:Class ; rdfs:label "quarble" .')
    targets, query = ["--target=a.ttl", "--target=b.ttl"][::order], "SELECT ?o { ?s ?p ?o }"
    assert cli("align", source, *targets, "--method=rules", "--out=m.ttl").status == 0
    assert {(EX + "A",), (EX + "B",)} <= set(select(store, query, graphs=["mappings"]))
    assert cli("check", "m.ttl", "--source", source, *targets).status == 0

    turtle(Path("b.ttl"), ':C a owl:Class ; rdfs:label "quarble" .')
    assert "to a.ttl and b.ttl" in cli("align", "--out=m.ttl").err
    assert (EX + "C",) in select(store, query, graphs=["mappings"])
    assert "is also an input" in cli("align", "--out=b.ttl").err
