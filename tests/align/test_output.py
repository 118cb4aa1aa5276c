"""The mappings file and the export, as other people's tools see them."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import owlready2
import pytest
import rdflib
from rdflib import OWL, RDF, RDFS, SKOS, URIRef

from slhcat_kg.align import align, export, export_graph
from slhcat_kg.model import bundled
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Relation
from slhcat_kg.store import Store
from tests.helpers import DBO, classes_by_name, distances, hierarchy, iri, select, shared

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")


def equivalents(alignment):
    return {
        alignment.labels[m.subject].text
        for m in alignment.mappings
        if m.relation is Relation.EQUIVALENT
    }


def test_only_an_unmodified_name_is_equivalent_and_only_one(aligned):
    names = [
        "Albums",
        "Album",
        "Albums by year",
        "Joan Baez albums",
        "List of lakes",
        "Rivers (Peru)",
    ]
    assert equivalents(aligned(names)) == {"Album"}


def test_no_equivalence_that_would_put_one_target_class_under_another(aligned):
    edges = [("Museum", "Blorp"), ("Blorp", "Company of Peru"), ("Lake", "Body of water")]
    extra = f"<{iri('Airport')}> rdfs:subClassOf dbo:Company ."
    assert equivalents(aligned(["Airport"], edges, extra=extra)) == {"Lake", "Body of water"}


def test_the_file_describes_itself_and_each_mapping(example):
    graph = rdflib.Graph().parse(example.ttl)
    [ontology] = graph.subjects(RDF.type, OWL.Ontology)
    header = " ".join(map(str, graph.objects(ontology)))
    assert "example.ttl sha256:" in header
    assert "2016-10" in header
    assert str(bundled.ONTOLOGIES) not in header
    assert (None, OWL.imports, None) not in graph
    assert len(set(graph.subjects(RDF.type, OWL.Axiom))) == len(example.alignment.mappings)
    for mapping in example.alignment.mappings:
        triple = URIRef(mapping.subject), URIRef(mapping.relation.value), URIRef(mapping.object)
        axiom = graph.value(None, OWL.annotatedSource, triple[0], any=False)
        assert triple in graph
        assert (
            graph.value(axiom, URIRef("https://w3id.org/sssom/confidence")).value
            == mapping.confidence
        )
        assert all(
            graph.value(end, RDFS.label) and (end, RDF.type, OWL.Class) in graph
            for end in triple[::2]
        )


def test_all_formats_and_the_api_hold_the_same_triples(example):
    def ground(graph):
        return len(graph), {t for t in graph if isinstance(t[0], URIRef)}

    expected = ground(example.alignment.to_graph())
    assert all(
        ground(rdflib.Graph().parse(p)) == expected for p in (example.ttl, example.nt, example.owl)
    )


def test_rdflib_graphs_go_in(store, tmp_path):
    source = rdflib.Graph().parse(hierarchy(tmp_path / "a.ttl", ["Lakes of Peru"]))
    target = rdflib.Graph().parse(bundled.DBPEDIA)
    assert classes_by_name(align(source, target, store=store)) == {"Lakes of Peru": "Lake"}


@needs_java
@pytest.mark.skipif(
    not Path("/usr/share/java/owlapi-api.jar").exists(), reason="needs libowlapi-java"
)
@pytest.mark.parametrize("suffix", ["ttl", "owl"])
@pytest.mark.parametrize("kind", ["mappings", "export"])
def test_proteges_parser_finds_owl_2_dl(example, suffix, kind):
    path = getattr(example, suffix) if kind == "mappings" else Path(f"export.{suffix}")
    if kind == "export":
        export([path], store=example.store)
    done = subprocess.run(["bash", shared("tools/owl-check"), path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    counts = json.loads(done.stdout)
    assert counts["equivalence_axioms"] == len(equivalents(example.alignment))
    assert counts["subclass_axioms"] + counts["equivalence_axioms"] >= len(
        example.alignment.mappings
    )


def unsatisfiable(path):
    world = owlready2.World()
    world.get_ontology(path.resolve().as_uri()).load()
    owlready2.sync_reasoner_hermit(world, debug=0)
    return {found.iri for found in world.inconsistent_classes()} - {str(OWL.Nothing)}


@needs_java
def test_hermit_finds_no_unsatisfiable_class_unless_one_is_planted(example):
    path = Path("export.owl")
    export([path], store=example.store)
    assert unsatisfiable(path) == set()

    graph, lakes = rdflib.Graph().parse(path), "http://example.org/category/Lakes_of_Lapland"
    graph.add((URIRef(lakes), RDFS.subClassOf, URIRef(DBO + "Company")))
    graph.serialize("planted.owl", format="xml")
    assert unsatisfiable(Path("planted.owl")) == {lakes}


def test_edges_that_are_no_subsumption_stay_annotations(example):
    graph = export_graph(store=example.store)
    category = rdflib.Namespace("http://example.org/category/")
    assert (category.Lakes_of_Lapland, RDFS.subClassOf, category.Lakes_of_Finland) in graph
    assert list(graph.predicates(category.Album_covers, category.Albums)) == [SKOS.broader]
    assert (URIRef(DBO + "Lake"), RDFS.subClassOf, URIRef(DBO + "BodyOfWater")) in graph


@pytest.mark.parametrize("seed", range(3))
def test_a_tangled_source_exports_without_cycles_clashes_or_new_subsumptions(aligned, store, seed):
    chance = random.Random(seed)
    heads = ["Person", "Poet", "Writer", "Place", "Lake", "Company", "Blorp"]
    names = heads + [f"{head} of region {n}" for head in heads for n in range(4)]
    tangle = [tuple(chance.choices(names, k=2)) for _ in range(90)]
    aligned(names, [*tangle, ("Rivers of Peru", "Rivers by country")], skos=bool(seed))
    export(["export.ttl"], store=store)
    copy = Store("copy")
    copy.load(["export.ttl"])

    assert select(copy, "disjointness-clashes") == []
    within = {"bindings": {"namespace": "dbo:"}}
    assert select(copy, "subsumptions", **within) == select(
        store, "subsumptions", graphs=["target"], **within
    )
    edges = select(copy, "SELECT ?a ?b { ?a rdfs:subClassOf ?b FILTER (?b != owl:Thing) }")
    assert any(not parent.startswith(DBO) for _, parent in edges)
    assert not any(iri(name) in distances(iri(name), edges) for name in names)


def test_a_rerun_replaces_the_result_and_keeps_those_of_other_sources(aligned, store, tmp_path):
    align([hierarchy(tmp_path / "other.ttl", ["Museums in Peru"])], store=store)
    aligned(["Lakes of Peru"])
    aligned(["Rivers of Peru"])
    latest = "SELECT ?c { [] owl:annotatedSource ?c }"
    every = "SELECT ?c { GRAPH ?g { [] owl:annotatedSource ?c } } ORDER BY ?c"
    assert select(store, latest) == [(iri("Rivers of Peru"),)]
    assert select(store, every) == [(iri("Museums in Peru"),), (iri("Rivers of Peru"),)]


def test_a_result_whose_source_has_changed_is_not_mixed_with_it(aligned, store, tmp_path):
    aligned(["Lakes"])
    store.load([hierarchy(tmp_path / "source.ttl", ["Rivers"])])
    with pytest.raises(InputError, match="has changed since"):
        export("export.ttl", store=store)
    with pytest.raises(InputError, match="has changed since"):
        select(store, "mappings-per-class")


def test_settings_are_checked_in_python_too(aligned):
    with pytest.raises(InputError, match="no method called 'rule'"):
        aligned(["Lakes"], method="rule")
    with pytest.raises(InputError, match=r"gone\.tsv: cannot be read"):
        aligned(["Lakes"], lexicon="gone.tsv")


def test_a_novel_is_a_work_in_the_store(aligned, store):
    aligned(members={"Novels of Peru": ["Aves"]}, target=shared("data/dbpedia/dbo_2026-08-20.ttl"))
    assert select(store, "members", bindings={"class": "dbo:Work"}) == [
        (DBO + "Work", iri("page Aves"))
    ]
