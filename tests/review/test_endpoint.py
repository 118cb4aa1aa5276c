"""The SPARQL endpoint, and the guards of the whole server."""

import json
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, SPARQLWrapper

from slhcat_kg.model.errors import InputError
from tests.helpers import DBO, EX

LAKES = f"SELECT ?c {{ ?c rdfs:subClassOf <{DBO}Lake> }}"
FINNISH = EX + "category/Lakes_of_Finland"


def test_sparqlwrapper_and_curl(server):
    client = SPARQLWrapper(server.url + "/sparql")
    client.addCustomHttpHeader("Authorization", f"Bearer {server.token}")
    client.setQuery(LAKES)
    assert FINNISH in client.queryAndConvert().toxml()
    client.setQuery(f"DESCRIBE <{FINNISH}>")
    assert len(client.queryAndConvert()) > 2
    client.setQuery(LAKES + " # Åland")
    client.setReturnFormat(JSON)
    client.setMethod(POST)
    client.setRequestMethod(POSTDIRECTLY)
    assert {"c": {"type": "uri", "value": FINNISH}} in client.queryAndConvert()["results"][
        "bindings"
    ]
    client.addDefaultGraph("target")
    assert client.queryAndConvert()["results"]["bindings"] == []

    for part, pattern in ("default", "GRAPH ?g { ?s ?p ?o }"), ("named", "?s ?p ?o"):
        asked = {"query": f"ASK {{ {pattern} }}", f"{part}-graph-uri": "mappings"}
        assert not json.loads(server.request("/sparql", asked).text)["boolean"]

    command = ["curl", "-sf", "--noproxy", "*", server.url + "/sparql", "-H", "Accept: text/csv"]
    command += ["--oauth2-bearer", server.token]
    done = subprocess.run([*command, "--data-urlencode", f"query={LAKES}"], capture_output=True)
    assert done.stdout.startswith(b"c\r\n") and FINNISH.encode() in done.stdout


def test_what_the_endpoint_refuses(server):
    Path("mine.rq").write_text("ASK {}")
    update = "INSERT DATA { <x:a> <x:b> <x:c> }"
    refused = [
        (server.request("/sparql", {"update": update}), 403, "read-only"),
        (
            server.request("/sparql", b"CLEAR ALL", {"Content-Type": "application/sparql-update"}),
            403,
            "read-only",
        ),
        (server.request("/sparql", query=update), 400, "updates are not allowed"),
        (server.request("/sparql", query="mine.rq"), 400, "bad query"),
        (server.request("/sparql"), 400, "send one query"),
        (server.request("/sparql", query="ASK " + "{" * 5000), 400, "nested"),
    ]
    for response, status, said in refused:
        assert (response.status, said in response.text) == (status, True), response.text
    assert not json.loads(server.request("/sparql", query="ASK { <x:a> ?p ?o }").text)["boolean"]


@pytest.mark.parametrize(
    "pattern",
    [
        "service silent <URL> {}",
        "SERVICESILENT<URL>{}",
        "?s ?p 1SERVICE <URL> {}",
        "SERVICE:x {}",
        "FILTER(1<2)SERVICE:x#>\n{}",
        "BIND('''it's''' AS ?a) SERVICE <URL> {} BIND('' AS ?b)",
    ],
)
def test_no_spelling_of_service_leaves_the_store(example, pattern):
    with socket.create_server(("127.0.0.1", 0)) as other:
        url = f"http://127.0.0.1:{other.getsockname()[1]}/"
    query = f"PREFIX : <{url}> SELECT * {{ {pattern.replace('URL', url)} }}"
    with pytest.raises(InputError, match=r"SERVICE is not|bad query"), example.store.query(query):
        pass


def test_the_word_service_is_no_keyword(example):
    query = (
        "PREFIX service: <x:> ASK { BIND ('SERVICE <x:> {}' AS ?service) BIND (service:a AS ?a) }"
    )
    with example.store.query(query) as answer:
        assert answer


def test_a_runaway_query_is_cut_off(serve, example):
    shutil.copytree(example.store.folder, "slhcat-store")
    server = serve("--timeout", "4")
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(server.request, "/sparql", query=endless)
        assert server.request("/queue").status == 200
    assert running.result().status == 503
    assert "cut off after 4 s" in running.result().text
    assert server.request("/sparql", query="ASK {}").status == 200


def test_foreign_hosts_and_origins(server, verdicts):
    form = server.request("/queue").form | {"verdict": "accept"}
    for headers in (
        {"Host": "example.org"},
        {"Host": "localhost.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        for path in ("/", "/sparql?query=ASK{}", "/static/keys.js", "/nowhere"):
            assert server.request(path, headers=headers).status == 403
        assert server.request("/queue", form, headers).status == 403
    assert verdicts() == []
    assert server.request("/", headers={"Host": "localhost:1234"}).status == 200
    assert server.url.startswith("http://127.0.0.1:")
