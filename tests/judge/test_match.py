"""`match` with a judge."""

from pathlib import Path

from slhcat_kg.align import Status
from slhcat_kg.match import Judge, match
from slhcat_kg.match.check import check
from slhcat_kg.model.mapping import Relation
from tests.helpers import decisions, turtle
from tests.judge.worlds import by_label, recording

OURS, THEIRS = "http://example.org/a/", "http://example.org/b/"
PLAIN = ["lung", "kidney", "liver", "spleen", "femur", "tongue"]
SAME = {name: name for name in PLAIN} | {"cardiac ventricle": "cardiac ventricle proper"}
VENTRICLE = THEIRS + "cardiac_ventricle_proper"


def ontology(name, namespace, labels, extra):
    classes = (f'x:{text.replace(" ", "_")} a owl:Class ; rdfs:label "{text}" .' for text in labels)
    return turtle(Path(name), f"@prefix x: <{namespace}> .\n" + "\n".join(classes) + extra)


def sides(ours="", theirs=""):
    """By names alone, the cardiac ventricle is in doubt."""
    others = ["cardiac ventricle proper", "skin of the thigh region"]
    return (
        ontology("a.ttl", OURS, [*SAME, "left lung", "thigh skin"], ours),
        ontology("b.ttl", THEIRS, [*PLAIN, *others], theirs),
    )


def choosing(same):
    def choose(question):
        assert question.wants_equivalent
        right = same.get(question.subject.name)
        return next((term.iri for term in question.options if term.name == right), None)

    return choose


def test_a_model_adds_a_pair_and_removes_another(cli):
    files, (judge, asked) = sides(), recording(choosing(SAME))
    before = by_label(match(*files))
    assert before["cardiac ventricle"].decision.confidence < 0.7
    assert before["thigh skin"].decision.target is not None

    after = by_label(match(*files, out="m.sssom.tsv", judge=judge))
    chosen = after["cardiac ventricle"].decision
    assert (chosen.target, chosen.relation) == (VENTRICLE, Relation.EQUIVALENT)
    assert (chosen.status, chosen.method, chosen.confidence < 1) == ("model", "model oracle", True)
    assert after["thigh skin"].status is Status.DECLINED
    assert "Manual" not in Path("m.sssom.tsv").read_text()

    count = len(asked)
    match(*files, judge=judge)
    assert cli("align", "--out", "again.sssom.tsv").status == 0
    assert Path("again.sssom.tsv").read_bytes() == Path("m.sssom.tsv").read_bytes()

    verdict = OURS + "cardiac_ventricle", f"not {VENTRICLE}", "skos:exactMatch"
    overruled = by_label(match(*files, judge=judge, decisions=decisions(verdict)))
    assert overruled["cardiac ventricle"].decision.target != VENTRICLE
    assert len(asked) == count


def test_a_model_removes_no_pair_that_is_all_but_certain():
    found = by_label(match(*sides(), judge=Judge("oracle", choosing(SAME | {"lung": None}))))
    assert found["lung"].evidence[-1][:2] == ("model", None)
    assert found["lung"].decision.relation is Relation.EQUIVALENT


def test_a_model_takes_no_partner_from_a_surer_pair():
    judge = Judge("oracle", choosing(SAME | {"left lung": "lung"}))
    found = by_label(match(*sides(), judge=judge))
    assert found["left lung"].evidence[-1][:2] == ("model", THEIRS + "lung")
    assert found["left lung"].status is not Status.JUDGED
    assert found["lung"].decision.relation is Relation.EQUIVALENT


def test_a_models_pair_gives_way_to_a_surer_one_that_it_clashes_with():
    source, target = sides(
        "x:cardiac_ventricle rdfs:subClassOf x:lung .",
        "x:cardiac_ventricle_proper owl:disjointWith x:lung .",
    )
    found = by_label(match(source, target, out="m.ttl", judge=Judge("oracle", choosing(SAME))))
    assert found["cardiac ventricle"].evidence[-1][:2] == ("model", VENTRICLE)
    assert found["lung"].decision.target == THEIRS + "lung"
    assert check("m.ttl", source=source, target=target) == []
