from slhcat_kg.match.assessment import assess
from slhcat_kg.model.entity import Entity


def entities(side, *labels):
    return {f"{side}:{label}": Entity(label, labels=frozenset([label])) for label in labels}


def test_a_swapped_end_has_a_better_partner():
    names = "left_lung", "right_lung", "liver"
    given = [("s:left_lung", "t:right_lung"), ("s:liver", "t:left_lung"), ("s:liver", "t:gone")]
    found = assess(entities("s", *names), entities("t", *names), given)
    assert all(found.of_pair(*pair).probability < 0.5 for pair in given[:2])
    assert found.of_pair(*given[2]) is None
    best = found.of_source("s:left_lung")[0]
    assert (best.target, best.probability > 0.9) == ("t:left_lung", True)
    assert found.of_target("t:right_lung")[0].source == "s:right_lung"
