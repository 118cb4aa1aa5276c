"""The package as it ships."""

import ast
import re
import runpy
import sys
from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from tests.helpers import DBO, HEADER, ROOT

LAYERS = [
    {"model"},
    {"formats"},
    {"store"},
    {"language"},
    {"ranking"},
    {"align", "enrich", "match", "evaluate"},
    {"evolve"},
    {"review"},
    {"cli"},
]


def test_imports_point_one_way():
    rank = {package: level for level, layer in enumerate(LAYERS) for package in layer}
    paths = list((ROOT / "slhcat_kg").glob("*/**/*.py"))
    assert {path.relative_to(ROOT).parts[1] for path in paths} == rank.keys()
    for path in paths:
        own = path.relative_to(ROOT / "slhcat_kg").parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    top, used, *_ = [*f"{start}{alias.name}".split("."), ""]
                    if top == "slhcat_kg" and used not in (own, "__version__"):
                        assert rank[used] < rank[own], f"{path} imports {used}"


def test_the_code_names_every_query_and_no_other():
    """Those in named/ are for users, and the manual's list of them is checked."""
    code = "".join(path.read_text("utf-8") for path in (ROOT / "slhcat_kg").rglob("*.py"))
    paths = [path for path in (ROOT / "queries").glob("*/*.rq") if path.parent.name != "named"]
    folders = "|".join({path.parent.name for path in paths})
    named = {
        *re.findall(rf'"((?:{folders})/[\w-]+)"', code),
        *re.findall(r'\b(?:rows|terms|query_text|_ask)\(\s*"([\w-]+/[\w-]+)"', code),
        *(f"remote/{name}" for name in re.findall(r'\.wrapped\(\s*"([\w-]+)"', code)),
    }
    assert paths
    assert named == {f"{path.parent.name}/{path.stem}" for path in paths}


def test_the_script_makes_a_skeleton_of_dbpedia(monkeypatch):
    release = """dbo:Building a owl:Class ; rdfs:label "Gebäude"@de ; rdfs:comment "It has a roof" .
        dbo:TVShow a owl:Class ; owl:disjointWith dbo:Building, :Undeclared .
        dbo:Library a owl:Class ; rdfs:subClassOf dbo:Building, dbo:PublicService .
        dbo:PublicService a owl:Class ; rdfs:subClassOf owl:Thing .
        dbo:height a owl:DatatypeProperty ; rdfs:domain dbo:Building ."""
    expected = """dbo: a owl:Ontology ; owl:versionInfo "2016-10, classes only" .
        dbo:Building a owl:Class ; rdfs:label "building"@en .
        dbo:Library a owl:Class ; rdfs:label "library"@en ; rdfs:subClassOf dbo:PublicService .
        dbo:PublicService a owl:Class ; rdfs:label "public service"@en .
        dbo:TVShow a owl:Class ; rdfs:label "TV show"@en ; owl:disjointWith dbo:Building ."""
    serialize(parse(f"{HEADER} <{DBO}> {{ {release} }}", RdfFormat.TRIG), "dbo.nq")
    monkeypatch.setattr(sys, "argv", ["script", "dbo.nq", "out.ttl"])
    runpy.run_path(str(ROOT / "scripts/make_dbpedia_skeleton.py"), run_name="__main__")
    assert list(parse(path="out.ttl")) == list(parse(HEADER + expected, RdfFormat.TURTLE))
    assert "CC BY-SA 3.0" in Path("out.ttl").read_text("utf-8")
