import json
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from slhcat_kg.align import align, explain
from slhcat_kg.model.errors import InputError
from slhcat_kg.store import Endpoint, Store, query_endpoint
from slhcat_kg.store.remote import endpoint
from tests.helpers import DBO, HEADER, select
from tests.store import servers

CATEGORY = "http://dbpedia.org/resource/Category:"
ROOT = CATEGORY + "Water"
NAMES = "SELECT ?name { ?class skos:prefLabel ?name FILTER (LANG(?name) = 'en') }"


def dump_text():
    edges = [("Lakes", "Water"), ("Rivers", "Water"), ("Water", "Lakes"), ("Water", "Nature")]
    edges += [(f"Lakes_of_Région_{n}", "Lakes") for n in range(150)]
    edges += [("Zorbles", "Rivers"), ("Islands_of_Région_1", "Lakes_of_Région_1")]
    lines = [
        f"<{CATEGORY}{child}> a skos:Concept ; skos:broader <{CATEGORY}{parent}> ; "
        f'skos:prefLabel "{child.replace("_", " ")}"@en, "etwas"@de .'
        for child, parent in edges
    ]
    lines += [
        f':page{n} dct:subject <{CATEGORY}Zorbles> ; a dbo:Canal ; rdfs:label "A \\"{n}\\"" .'
        for n in range(130)
    ]
    xl = "http://www.w3.org/2008/05/skos-xl#"
    lines += [
        f"<{CATEGORY}Quarbles> skos:broader <{CATEGORY}Water> ; "
        f'<{xl}altLabel> [ <{xl}literalForm> "Glaciers"@en, "Gletscher"@de ] .',
        f"<{CATEGORY}Dams> skos:broader <{CATEGORY}Water> ; dct:isReplacedBy <{CATEGORY}Nature> .",
    ]
    return HEADER + "\n".join(lines)


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    path = tmp_path_factory.mktemp("dump") / "dump.nt"
    serialize(parse(dump_text(), RdfFormat.TURTLE), path)
    return path


@pytest.fixture(scope="module")
def oxigraph(tmp_path_factory, dump):
    with servers.oxigraph(tmp_path_factory.mktemp("oxigraph"), dump) as url:
        yield url


@pytest.fixture(scope="module")
def virtuoso(tmp_path_factory, dump):
    with servers.virtuoso(tmp_path_factory.mktemp("virtuoso"), dump) as url:
        yield url


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def waits(monkeypatch):
    found = []
    monkeypatch.setattr(
        endpoint, "time", SimpleNamespace(sleep=found.append, monotonic=time.monotonic)
    )
    return found


def values(solutions):
    return [solution[0].value for solution in solutions]


def test_a_subtree_gives_the_same_mappings_from_a_server_and_from_the_dump(cli, server, dump):
    found = []
    for name, origin in ("remote", f"--endpoint={server}"), ("local", dump):
        done = cli("load", origin, "--root", "Category:Water", "--depth", 2, "--store", name)
        assert "156 classes and 130 members" in done.err
        store = Store(name)
        triples = select(
            store, "SELECT * { ?s ?p ?o FILTER (isIRI(?s) && !isBlank(?o)) }", graphs=["Water"]
        )
        found.append((sorted(triples), align(graphs=["Water"], store=store).mappings))
    assert found[0] == found[1]
    targets = {m.subject.removeprefix(CATEGORY): m.object.removeprefix(DBO) for m in found[0][1]}
    assert (targets["Lakes_of_Région_149"], targets["Quarbles"]) == ("Lake", "Glacier")
    [zorbles] = explain("Zorbles", store=Store("remote"))
    assert ("members", DBO + "Canal") in [found[:2] for found in zorbles.evidence]
    assert not {"Islands_of_Région_1", "Nature", "Dams"} & targets.keys()


def test_select_is_whole_and_in_order_past_the_row_cap(server):
    remote = Endpoint(server)
    names = values(query_endpoint(remote, NAMES))
    assert len(names) == len(set(names)) == 155 > 3 * servers.ROW_CAP
    ordered = values(
        query_endpoint(remote, NAMES + " ORDER BY DESC(STR(?name)) LIMIT 90 # a } comment")
    )
    assert ordered == sorted(names, reverse=True)[:90]
    later = values(query_endpoint(remote, NAMES + " OFFSET 100 LIMIT 50"))
    assert len(later) == len(set(later) & set(names)) == 50
    assert values(query_endpoint(Endpoint(server + "?note=é"), NAMES)) == names
    members = "SELECT ?page ?class { ?page a ?class }"
    assert len(values(query_endpoint(remote, members, {"class": "dbo:Canal"}))) == 130


def test_the_command_takes_every_form_of_query(cli, server):
    def run(query, *options):
        return cli("query", query, "--endpoint", server, *options)

    assert run("ASK { [] a dbo:Canal }").out == "true\n"
    assert run("ASK { [] a dbo:Volcano }").out == "false\n"
    assert len(json.loads(run(NAMES, "--format=json").out)["results"]["bindings"]) == 155
    built = run(f"CONSTRUCT WHERE {{ <{CATEGORY}Rivers> skos:broader ?o }}", "--format=nt").out
    assert built.split()[2:] == [f"<{ROOT}>", "."]
    assert "HTTP 400" in run("SELECT ?x { ?x }").err
    assert "only SELECT, ASK" in run("INSERT DATA { <urn:a> <urn:b> <urn:c> }").err
    assert not Path("slhcat-store").exists()


@pytest.mark.parametrize(
    "form", ["CONSTRUCT WHERE", "CONSTRUCT { ?o a skos:Concept } WHERE", "DESCRIBE ?s"]
)
def test_capped_triples_are_an_error(virtuoso, oxigraph, form):
    query = form + " { ?s dct:subject ?o }"
    assert list(query_endpoint(Endpoint(oxigraph), query))
    with pytest.raises(InputError, match="a partial result"):
        query_endpoint(Endpoint(virtuoso), query)


def test_an_unknown_root_is_an_error(server, store):
    with pytest.raises(InputError, match="there is no class or category"):
        store.load_subtree(Endpoint(server), ROOT.lower())


def test_retry_after_is_honoured(oxigraph, waits):
    def busy_twice(number, body):
        return (429, {"Retry-After": 7}, b"") if number < 3 else (200, {}, body)

    with servers.proxy(oxigraph, busy_twice) as (url, _):
        assert len(values(query_endpoint(Endpoint(url), NAMES))) == 155
    assert waits == [7, 7]


def unchanged(number, body):
    return 200, {}, body


@pytest.mark.parametrize(
    "start", ["# Some lakes\n# Created in 2024\n", "prefix addr: <urn:a> ", "PREFIX load:<urn:a>\n"]
)
def test_a_query_is_sent_as_a_query(cli, oxigraph, start):
    with servers.proxy(oxigraph, unchanged) as (url, requests):
        assert cli("query", f"{start}select ?s {{ ?s ?p ?o }} limit 1", "--endpoint", url).out
        cli("query", "ASK {}", "--endpoint", url, "--user-agent", "lakes (me@example.org)")
    assert [list(request.form) for request in requests] == [["query"]] * 2
    agents = [request.headers["User-Agent"] for request in requests]
    assert (agents[0][:10], agents[1]) == ("slhcat-kg/", "lakes (me@example.org)")


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_keeps_the_request(oxigraph, status):
    with (
        servers.proxy(oxigraph, unchanged) as (new, after),
        servers.proxy(oxigraph, lambda *_: (status, {"Location": new}, b"")) as (old, before),
    ):
        for padding in "", " " * 2000:
            assert len(values(query_endpoint(Endpoint(old), NAMES + padding))) == 155
    assert [(r.method, r.form) for r in after] == [(r.method, r.form) for r in before]
    assert {request.method for request in after} == {"GET", "POST"}


@pytest.mark.parametrize(
    ("place", "message"), [("/", "redirects over 5 times"), ("file:a.ttl", "no plain http")]
)
def test_a_redirect_that_leads_to_no_endpoint(oxigraph, place, message):
    with (
        servers.proxy(oxigraph, lambda *_: (307, {"Location": place}, b"")) as (url, _),
        pytest.raises(InputError, match=message),
    ):
        query_endpoint(Endpoint(url), NAMES)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda body: (400, {}, b"no aggregates"),
        lambda body: (500, {}, b"out of memory"),
        lambda body: (200, {}, b"<html>"),
        lambda body: (200, {}, body.replace(b"155", b"7")),
    ],
)
def test_rows_that_are_not_counted_are_an_error(cli, oxigraph, waits, meddle):
    def failing(number, body):
        return meddle(body) if b"rows_in_all" in body else (200, {}, body)

    with servers.proxy(oxigraph, failing) as (url, _):
        done = cli("query", NAMES, "--endpoint", url)
        assert (done.status, done.out, "were not counted" in done.err) == (2, "", True)
        assert len(values(query_endpoint(Endpoint(url), NAMES + " LIMIT 9"))) == 9


def without_rows(body):
    content = json.loads(body)
    rows = content["results"]["bindings"]
    rows[:] = [row for row in rows if "Région_7" not in str(row.get("s", {}).get("value"))]
    return json.dumps(content).encode()


@pytest.mark.parametrize(
    ("meddle", "message"),
    [
        (lambda body: (503, {}, b"busy"), r"HTTP 503.*tried 4 times"),
        (lambda body: (429, {"Retry-After": 3600}, b""), "HTTP 429"),
        (lambda body: (404, {}, b"<p>gone</p>"), "HTTP 404: gone"),
        (lambda body: (200, {"X-SQL-State": "S1TAT"}, body), "gave a partial result"),
        (lambda body: (200, {"Content-Length": len(body)}, body[:-9]), "cut short"),
        (lambda body: (200, {"Content-Type": "text/html"}, b"<html>"), "no SPARQL result"),
        (lambda body: (200, {}, without_rows(body)), "rows came, a partial result"),
        (lambda body: time.sleep(1.3) or (200, {}, body), "no whole answer within 1 s"),
    ],
)
def test_a_failure_midway_is_an_error_and_never_a_smaller_graph(
    oxigraph, store, waits, meddle, message
):
    before = store.load_subtree(Endpoint(oxigraph), ROOT, depth=1)
    with (
        servers.proxy(oxigraph, lambda n, body: meddle(body) if n > 2 else (200, {}, body)) as (
            url,
            _,
        ),
        pytest.raises(InputError, match=message),
    ):
        store.load_subtree(Endpoint(url, timeout=1 if "within" in message else 30), ROOT)
    assert list(store.catalog().graphs.values()) == [before]
    assert len(waits) < endpoint.ATTEMPTS


def test_an_address_that_is_no_endpoint(cli, waits):
    assert "not a plain http" in cli("query", NAMES, "--endpoint", "dump.nt").err
    assert "needs --root" in cli("load", "--endpoint", "http://127.0.0.1/").err


def test_imports_and_contexts_are_not_fetched_but_named(cli, oxigraph):
    with servers.proxy(oxigraph, lambda n, body: (200, {}, body)) as (url, requests):
        Path("a.ttl").write_text(
            f"{HEADER} :o a owl:Ontology ; owl:imports <{url}> . :A a owl:Class ."
        )
        Path("b.jsonld").write_text(json.dumps({"@context": url, "@id": "urn:a", "name": "A"}))
        Path("c.jsonld").write_text(
            json.dumps({"@context": [{}, url], "@id": "urn:a", "name": "A"})
        )
        assert f"a.ttl imports {url}, which is not read" in cli("load", "a.ttl").err
        for name in ("b.jsonld", "c.jsonld"):
            done = cli("load", name)
            assert done.status == 2
            assert f"context {url} is not read" in done.err
    assert requests == []


def test_a_query_that_names_its_graphs_is_counted(oxigraph):
    query = "PREFIX my-g: <urn:g:> SELECT * FROM my-g:a FROM NAMED <urn:g:b> { VALUES ?n { 1 2 } }"
    assert len(list(query_endpoint(Endpoint(oxigraph), query))) == 2
