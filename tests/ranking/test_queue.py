"""The order in which classes are asked about."""

import random

import pytest

from slhcat_kg.model.prediction import Candidate, Decision, Prediction, Status
from slhcat_kg.ranking.queue import Queue, queue_of


def ranked(name, first, probability, status=Status.PREDICTED, is_mapped=True):
    decision = Decision(first if is_mapped else None, probability * is_mapped, "", "", status)
    candidates = Candidate(first, probability), Candidate(f"not {first}", (1 - probability) * 0.8)
    return Prediction(f"x:{name}", name, decision, (), name.split()[-1:], candidates=candidates)


def asked(predictions):
    return [group.entries[0].label for group in queue_of(predictions)]


def test_one_doubtful_class_comes_before_a_thousand_sure_ones():
    sure = [ranked(f"{year} films", "Film", 0.98) for year in range(1000, 2000)]
    assert asked([*sure, ranked("Tarns", "Lake", 0.5)]) == ["Tarns", "1000 films"]


def test_a_doubt_that_others_share_comes_first_but_is_not_asked_about_twice_running():
    drills = [ranked(f"cordless {tool}", "Racer", 0.5) for tool in ("drivers", "drills", "saws")]
    mats = [ranked(f"yoga {thing}", "Rug", 0.5) for thing in ("mats", "blocks", "straps")]
    order = asked([ranked("kazoos", "Toy", 0.48), *drills, *mats])
    assert {name.split()[0] for name in order[:2]} == {"cordless", "yoga"}


def test_an_answer_makes_its_like_less_urgent():
    drills = [ranked(f"cordless {tool}", "Racer", 0.5) for tool in ("drivers", "drills")]
    mats = [ranked(f"yoga {thing}", "Rug", 0.52) for thing in ("mats", "blocks")]
    assert asked([*drills, *mats])[0].startswith("cordless")
    answered = ranked("cordless saws", "Tool", 1.0, Status.ACCEPTED)
    assert asked([*drills, *mats, answered])[0].startswith("yoga")


def test_the_doubtful_few_of_a_word_are_an_item_of_their_own():
    sure = [ranked(f"{club} players", "Athlete", 0.95) for club in ("Ajax", "Benfica")]
    groups = queue_of([*sure, ranked("Oboe players", "Athlete", 0.6)])
    assert [[one.label for one in group.entries] for group in groups] == [
        ["Oboe players"],
        ["Ajax players", "Benfica players"],
    ]


def test_what_an_answer_may_move_is_alike_and_in_doubt():
    names = {"cordless drivers": 0.4, "cordless drills": 0.5, "cordless phones": 0.99}
    queue = Queue([*(ranked(n, "Racer", p) for n, p in names.items()), ranked("mats", "Rug", 0.4)])
    like = queue.like(queue.find("drivers", "Racer"), 5)
    assert [group.entries[0].label for group in like] == ["cordless drills"]


def test_names_without_words_and_an_empty_run():
    queue = Queue([Prediction("x:a", "…", Decision.unmapped(Status.NO_EVIDENCE, ""))])
    assert queue.like(queue.groups[0], 5) == []
    assert queue_of([]) == []


@pytest.mark.parametrize("seed", range(5))
def test_each_open_class_is_asked_about_once_whatever_the_order_of_the_run(seed):
    chance, words = random.Random(seed), ["red", "old", "lakes", "films", "cars"]
    states = [(Status.PREDICTED, True)] * 3 + [(Status.NO_EVIDENCE, False)]
    closed = [(Status.LABELLED, True), (Status.GROUPED, True), (Status.TOPIC, False)]
    run = [
        ranked(
            f"{number} {' '.join(chance.sample(words, 2))}",
            chance.choice("ABC"),
            chance.choice([0.3, 0.6, 0.95]),
            *chance.choice(states if number < 60 else closed),
        )
        for number in range(80)
    ]
    groups = queue_of(run)
    assert sorted(one.iri for g in groups for one in g.entries) == sorted(o.iri for o in run[:60])
    assert len({group[:2] for group in groups}) == len(groups)
    assert queue_of(chance.sample(run, len(run))) == groups
