"""What `align` asks a judge, and what it makes of the answers."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from slhcat_kg.align import Judge, Settings, Status, align, explain
from slhcat_kg.match.check import check
from slhcat_kg.model.errors import InputError
from slhcat_kg.store import Store
from slhcat_kg.store.inputs.loading import read_mappings
from tests.helpers import decisions, hierarchy, iri
from tests.judge.worlds import RIGHT, by_label, knowing, recording, shop


def names(questions):
    return [question.subject.name for question in questions]


def test_a_class_is_shown_in_context_and_its_choice_written_as_the_models():
    source, target = shop()
    outputs, (judge, asked) = ["m.ttl", "m.sssom.tsv", "m.rdf"], recording()
    found = by_label(align(source, target, out=outputs, judge=judge))

    subjects = {question.subject.name: question.subject for question in asked}
    assert subjects["Poodles"][2:] == (["Dogs"], [], [], "Curly dogs")
    assert subjects["Dogs"].children == ["Poodles"]
    assert ("Dog", ["Animal"]) in [term[1:3] for term in asked[0].options + asked[1].options]
    places = {[term.iri for term in q.options].index(knowing(q)) for q in asked[:10]}
    assert len(places) > 3

    assert found["Jaguars"].status is Status.JUDGED
    assert found["Jaguars"].candidates[0].target == iri("Car")
    assert found["Taxes"].status is Status.DECLINED
    assert found["Dogs"].status is Status.PREDICTED  # the ranker was surer than any model is
    for name in outputs:
        [row] = [m for m in read_mappings(Path(name)).asserted if m.subject == iri("Jaguars")]
        assert (row.object, 0.5 <= row.confidence < 1) == (iri("Car"), True)
        assert "model oracle" in Path(name).read_text()
        assert "ManualMappingCuration" not in Path(name).read_text()
    assert explain("Jaguars")[0].decision.method == "model oracle"
    assert check("m.ttl", source=source, target=target) == []


def test_the_budget_covers_all_runs_and_a_rerun_asks_nothing():
    files, (judge, asked) = shop(), recording(budget=8)
    align(*files, out="a.ttl", judge=judge)
    assert len(set(names(asked))) == len(asked) == 8
    assert "Dogs" not in names(asked)

    align(*files, out="b.ttl", judge=judge)
    assert Path("a.ttl").read_bytes() == Path("b.ttl").read_bytes()
    align(*files, judge=judge, decisions=decisions((asked[0].subject.name, iri("Ball"))))
    assert len(asked) == 8

    more, asked_later = recording(budget=10)
    align(*files, judge=more)
    assert len(set(names(asked_later)) - set(names(asked))) == len(asked_later) == 2
    other, asked_of_other = recording(budget=2, model="other")
    align(*files, judge=other)
    assert len(asked_of_other) == 2


def test_a_first_run_that_is_stopped_resumes_and_ends_the_same():
    stop = 14  # within the third round
    files, (whole, expected) = shop(), recording(budget=20)
    align(*files, out="whole.ttl", judge=whole, store=Store("other"))

    def interrupted(question):
        if len(before) > stop:
            raise KeyboardInterrupt
        return knowing(question)

    stopped, before = recording(interrupted, budget=20)
    with pytest.raises(KeyboardInterrupt):
        align(*files, judge=stopped)
    resumed, after = recording(budget=20)
    align(*files, out="resumed.ttl", judge=resumed)
    assert before[:stop] + after == expected
    assert Path("whole.ttl").read_bytes() == Path("resumed.ttl").read_bytes()


def test_without_a_source_the_answers_stay_and_nothing_is_asked(caplog):
    files, (judge, asked) = shop(), recording(budget=2)
    first = align(*files, judge=judge)
    assert align().mappings == first.mappings
    assert len(asked) == 2

    assert align(*files).mappings != first.mappings
    assert "add --judge-model oracle" in caplog.text
    assert align(*files, judge=Judge("oracle")).mappings == first.mappings
    with pytest.raises(InputError, match="no answers of the judge nobody"):
        align(*files, judge=Judge("nobody"))


def test_an_answer_lapses_with_what_it_was_shown(caplog):
    (source, target), (judge, asked) = shop(), recording()
    align(source, target, judge=judge)
    source.write_text(source.read_text().replace("Curly dogs", "Clever dogs"))
    asked.clear()
    align(source, target, judge=judge)
    assert names(asked) == ["Poodles"]
    assert "Left out 1 earlier answer of oracle" in caplog.text

    narrowed = align(source, target, judge=Judge("oracle"), settings=Settings(under=["Animal"]))
    assert iri("Car") not in {mapping.object for mapping in narrowed.mappings}


def test_a_person_overrules_the_model_and_is_never_second_guessed():
    files = shop()
    Path("labels.tsv").write_text("name\tclass\nIrons\tRacket\nTandems\tnone\n")
    verdicts = decisions(("Jaguars", iri("Cat")), ("Mustangs", f"not {iri('Car')}"))
    given = {"decisions": verdicts, "settings": Settings(labels="labels.tsv")}
    judge, asked = recording()
    align(*files, judge=judge, **given)
    assert set(RIGHT) - set(names(asked)) == {"Irons", "Tandems", "Jaguars", "Mustangs"}

    assert by_label(align(*files, judge=judge))["Mustangs"].decision.target == iri("Car")
    found = by_label(align(*files, judge=judge, **given))
    assert found["Jaguars"].decision[:3] == (iri("Cat"), 1, "curator")
    assert found["Irons"].decision[:3] == (iri("Racket"), 1, "label")
    assert found["Tandems"].decision.target is None
    assert found["Mustangs"].decision.target != iri("Car")


def test_an_answer_teaches_the_ranker_but_binds_no_descendant():
    _, target = shop()
    edges = [("Small irons", "Irons")]
    source = hierarchy(Path("source.ttl"), [], edges)

    def only_irons(question):
        return iri("Club") if question.subject.name == "Irons" else "unreadable"

    before = by_label(align(source, target))
    after = by_label(align(source, target, judge=Judge("oracle", only_irons)))
    assert after["Irons"].status is Status.JUDGED
    beliefs = [dict(found["Small irons"].candidates)[iri("Club")] for found in (before, after)]
    assert beliefs[0] < beliefs[1]
    assert "inherited-label" not in {found.source for found in after["Small irons"].evidence}


def test_a_choice_that_would_clash_gives_way():
    source, target = shop()
    source.write_text(source.read_text() + ":Jaguars rdfs:subClassOf :Cats .")
    found = by_label(align(source, target, out="m.ttl", judge=recording()[0]))
    assert found["Jaguars"].evidence[-1][:2] == ("model", iri("Car"))
    assert found["Jaguars"].status is Status.CLASH
    assert check("m.ttl", source=source, target=target) == []


def test_a_model_that_guesses_is_stopped_after_the_trial():
    files = shop()
    for choose in (lambda question: question.options[0].iri), (lambda question: None):
        judge, asked = recording(choose)
        with pytest.raises(InputError, match=r"in only \d of 10 easy questions"):
            align(*files, out="m.ttl", judge=judge)
        assert len(asked) == 10  # the second time too, as the server may have been mended
    assert not Path("m.ttl").exists()


def test_only_a_listed_class_can_come_back():
    with pytest.raises(InputError, match="none of the options in its last 5 answers"):
        align(*shop(), judge=Judge("lost", lambda question: iri("Unlisted")))


def test_answers_of_a_later_format_or_damaged_are_refused(store):
    files = shop()
    align(*files, judge=recording(budget=1)[0])
    with closing(sqlite3.connect(store.answers)) as file:
        file.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="format 2, not 1"):
        align()
    store.answers.write_text("not a database at all")
    with pytest.raises(InputError, match="answers are damaged"):
        align()
