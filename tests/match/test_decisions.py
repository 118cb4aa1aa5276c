"""`match` obeys a curator's verdicts."""

from pathlib import Path

from slhcat_kg.match import match
from slhcat_kg.model.mapping import Relation
from slhcat_kg.model.prediction import Status
from tests.helpers import decisions

OURS, THEIRS = "urn:slhcat-kg:source:", "urn:slhcat-kg:target:"


def matched(*verdicts, ours="name\nFilms\nZoos\nOperas\n", theirs="name\nfilm\nzoo\nopera\nshow\n"):
    Path("a.csv").write_text(ours)
    Path("b.csv").write_text(theirs)
    return match("a.csv", "b.csv", decisions=decisions(*verdicts))


def test_verdicts_win():
    found = matched(
        (OURS + "Films", f"not {THEIRS}film", "skos:exactMatch"),
        (THEIRS + "show", OURS + "Operas", "skos:narrowMatch"),  # written from the other end
        (OURS + "Gone", THEIRS + "zoo"),
    )
    assert [(m.subject, m.relation, m.object, m.method) for m in found.mappings] == [
        (OURS + "Operas", Relation.SUBCLASS, THEIRS + "show", "curator"),
        (OURS + "Zoos", Relation.EQUIVALENT, THEIRS + "zoo", "names"),
    ]
    assert found.unmapped == {OURS + "Films": Status.REJECTED}
    assert [unused.verdict.subject for unused in found.unused_verdicts] == [OURS + "Gone"]


def test_an_accepted_pair_takes_both_its_ends():
    found = matched((OURS + "Films", THEIRS + "zoo", "skos:exactMatch"))
    assert [m.subject for m in found.mappings if m.object == THEIRS + "zoo"] == [OURS + "Films"]


def test_a_correction_is_evidence_for_the_classes_below():
    sides = {
        "ours": "name,parent\nBlorps,\nRed wine glasses,Blorps\n",
        "theirs": "name,parent\nZibbles,\nglass for red wine,Zibbles\n",
    }
    [alone] = matched(**sides).mappings
    _, backed = matched((OURS + "Blorps", THEIRS + "Zibbles", "skos:exactMatch"), **sides).mappings
    assert backed.confidence > alone.confidence
