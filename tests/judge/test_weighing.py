"""Confidence in the answers of simulated judges."""

import random
from statistics import fmean

import pytest

from slhcat_kg.model.prediction import Candidate
from slhcat_kg.ranking.judge.answers import Answer
from slhcat_kg.ranking.judge.weighing import weighed

BELIEFS = [0.4, 0.2, 0.1, 0.06, 0.04, 0.03, 0.02, 0.02, 0.02, 0.01]


def believed(knows):
    """The confidence and the truth of each answer that is followed, of 1,000."""
    chance, options = random.Random(0), [Candidate(str(n), p) for n, p in enumerate(BELIEFS)]
    rights = chance.choices(range(11), [1 - sum(BELIEFS), *BELIEFS], k=1000)
    said = [right if chance.random() < knows else chance.randrange(11) for right in rights]
    opinions = weighed([Answer("", "", options, number, False) for number in said], "m", str.__eq__)
    rows = zip(opinions, said, rights, strict=True)
    return [(one.confidence, number == right) for one, number, right in rows if one.is_followed]


@pytest.mark.parametrize("knows", [0.3, 0.5, 0.7, 0.9])
def test_confidence_is_about_the_share_that_is_right(knows):
    confidences, truths = zip(*believed(knows), strict=True)
    assert fmean(confidences) == pytest.approx(fmean(truths), abs=0.1)


def test_a_good_judge_is_always_followed_and_a_guessing_one_hardly():
    assert len(believed(0.9)) == 1000
    assert len(believed(0)) < 120  # one guess in eleven is the ranker's own choice


def test_a_judge_that_is_more_specific_than_the_ranker_is_followed():
    beliefs = {"tool": 0.55, "tool saw": 0.05, "tool axe": 0.02, "tool hoe": 0.01}
    beliefs |= dict.fromkeys("abcdef", 0.05)
    options = [Candidate(*pair) for pair in beliefs.items()]
    answers = [Answer("", "", options, number, False) for number in [2, 3, 4] * 8]
    assert all(one.is_followed for one in weighed(answers, "m", str.startswith))
    assert not any(one.is_followed for one in weighed(answers, "m", str.__eq__))
