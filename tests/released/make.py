"""Makes VERSION.tar.xz beside this script: a project folder as a release leaves it.

Run it with that release on the path, never with the code under test:

    git worktree add ../release COMMIT
    PYTHONPATH=../release unshare --uts sh -c 'hostname localhost && python tests/released/make.py'

RocksDB writes the host's name into its files, hence `unshare`. Graphs are named after their files,
hence the neutral folder. What the release answered is kept in the archive's `expected/`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from html import unescape
from pathlib import Path

from slhcat_kg.align.classifiers import saved
from slhcat_kg.review.desk import Desk
from slhcat_kg.store.target import load_target
from tiny_model import save_tiny_model

from slhcat_kg import __version__
from slhcat_kg.model import bundled
from slhcat_kg.review.app import create_app
from slhcat_kg.review.journal import Journal
from slhcat_kg.store import Store

ARCHIVE = Path(__file__).resolve().with_name(f"{__version__}.tar.xz")
PROJECT = Path("/tmp/project")
EX = "http://example.org/"
PREFIXES = f"""@prefix : <{EX}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
PLACES = ["Peru", "Chile", "Mali", "Japan", "Norway", "Kenya", "Cuba", "Laos", "Italy", "Fiji"]
NEW_NAMES = ["Lakes in Ghana", "Rivers in Spain", "Museums in Togo"]
# Only three mappings of the example are at risk. A number accepts that replacement.
IMPACT_VERDICTS = {
    "impact": [("sweet-potatoes", "keep"), ("peppers", "0"), ("aubergines", "refuse")],
    "other-impact": [
        ("sweet-potatoes", "0"),
        ("peppers", "refuse"),
        ("peppers", "remove"),
        ("aubergines", "keep"),
    ],
}
INPUTS = {
    "places.ttl": PREFIXES
    + """
:lakes a owl:Class ; rdfs:label "Lakes of Finland"@en .
:deep a owl:Class ; rdfs:label "Deep lakes of Finland" ; rdfs:subClassOf :lakes .
:rivers a owl:Class ; rdfs:label "Rivers of Peru" .
:museums a owl:Class ; rdfs:label "Museums in Mali" .
:airports a owl:Class ; rdfs:label "Airports in Chile" .
:bridges a owl:Class ; rdfs:label "Bridges in Kraków" ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :crosses ; owl:someValuesFrom :rivers ] .
:Saimaa a :lakes ; rdfs:label "Saimaa" .
""",
    "shop.csv": "name,parent\nBooks,\nNovels,Books\nAlbums,\nJazz albums,Albums\n",
    "organs.obo": "ontology: organs\n\n[Term]\nid: T:1\nname: organ\n\n"
    "[Term]\nid: T:2\nname: heart\nis_a: T:1\n",
    "names.txt": "".join(f"{k} in {p}\n" for k in ("Lakes", "Rivers", "Museums") for p in PLACES),
    "new-names.txt": "\n".join(NEW_NAMES) + "\n",
    # As published ontologies do, it has a class of another vocabulary, and a retired one.
    "target.ttl": PREFIXES
    + """
:Water a owl:Class ; rdfs:label "body of water" .
:Lake a owl:Class ; rdfs:label "lake" ; rdfs:subClassOf :Water .
:River a owl:Class ; rdfs:label "river" ; rdfs:subClassOf :Water .
:Museum a owl:Class ; rdfs:label "museum" ; owl:equivalentClass <http://example.com/Gallery> .
:Mere a owl:Class ; rdfs:label "OBSOLETE: mere" .
<http://example.com/Gallery> a owl:Class .
""",
}


def run(command, keep_as=None):
    program = [sys.executable, "-m", "slhcat_kg", *command.split()]
    said = subprocess.run(program, stdout=subprocess.PIPE, check=True).stdout
    if keep_as:
        Path("expected", keep_as).write_bytes(said)


def curator(decisions):
    """Submits the form of a page, as a click on one of its buttons does."""
    desk = Desk(Store(), Journal(Path(decisions)), 60)
    desk.warm_up()
    client = create_app(desk).test_client()

    def judge(path, arguments, **choice):
        page = client.get(path, query_string=arguments).text
        fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
        form = {name: unescape(value) for name, value in fields}
        assert client.post(path, data=form | choice).status_code == 303

    return judge


def make_store():
    run("load organs.obo --graph organs")
    run("impact --out expected/risks.tsv")
    ranking = [row.split()[0] for row in Path("expected/risks.tsv").read_text().splitlines()[1:]]
    for name, verdicts in IMPACT_VERDICTS.items():
        judge = curator(f"{name}-decisions.sssom.tsv")
        for subject, verdict in verdicts:
            judge("/impact/mapping", {"at": ranking.index(f"shop:{subject}")}, verdict=verdict)

    run("align places.ttl shop.csv --out expected/undecided.sssom.tsv")
    judge = curator("align-decisions.sssom.tsv")
    judge("/class", {"iri": EX + "lakes"}, verdict="accept")
    judge("/class", {"iri": EX + "rivers"}, verdict="reject")
    judge("/class", {"iri": EX + "museums"}, typed="Library")
    judge("/class", {"iri": EX + "airports"}, typed="none")
    judge("/class", {"iri": "urn:slhcat-kg:source:Novels"}, typed="Poem")

    run("explain Novels --json", "explain.json")
    run("export --out expected/export.nt")
    run("query mappings-per-class --format csv", "mappings-per-class.csv")
    triples, catalog = {}, json.loads(Path("slhcat-store/catalog.json").read_text())
    for graph in catalog["snapshots"][-1]["graphs"]:
        with Store().query("SELECT ?s ?p ?o { ?s ?p ?o }", graphs=[graph]) as rows:
            triples[graph] = sorted(" ".join(map(str, row)) for row in rows)
    Path("expected/graphs.json").write_text(json.dumps(triples))


def obey_decisions():
    run(
        "align places.ttl shop.csv --decisions align-decisions.sssom.tsv --store scratch"
        " --out expected/decided.sssom.tsv"
    )
    for name in IMPACT_VERDICTS:
        run(
            f"impact --decisions {name}-decisions.sssom.tsv --store scratch"
            f" --patched expected/{name}-patched.sssom.tsv"
        )


def make_classifiers():
    save_tiny_model(Path("tiny"))
    for method, target in (("bert", None), ("prompt", Path("target.ttl"))):
        options = f"--method {method} --store scratch" + (f" --target {target}" if target else "")
        training = "--model tiny --max-steps 300 --learning-rate 0.01"
        run(f"align names.txt {options} {training} --save-model {method} --out tiny/out.ttl")
        run(f"align new-names.txt {options} --model {method} --out expected/{method}.sssom.tsv")
        classifier = saved.load(Path(method), load_target(target or bundled.DBPEDIA))
        rows = {NEW_NAMES[at]: row.tolist() for at, row in classifier.predict(NEW_NAMES)}
        Path(f"expected/{method}.json").write_text(json.dumps(rows))


def without_traces(member):
    """Less RocksDB's logs and the cache, which no other version can use."""
    if re.search(r"/(LOG(\.old\.\d+)?|stage-cache|scratch|tiny)$", member.name):
        return None
    member.uid, member.gid, member.uname, member.gname, member.mtime = 0, 0, "", "", 0
    return member


if __name__ == "__main__":
    PROJECT.mkdir()
    os.chdir(PROJECT)
    try:
        Path("expected").mkdir()
        for name, text in INPUTS.items():
            Path(name).write_text(text, "utf-8")
        make_store()
        obey_decisions()
        make_classifiers()
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            archive.add(".", filter=without_traces)
    finally:
        shutil.rmtree(PROJECT)
