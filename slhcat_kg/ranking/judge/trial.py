"""A few easy questions first, so that a model that only guesses is stopped before it does harm."""

import random
from collections.abc import Iterable, Sequence

from slhcat_kg.model.prediction import Candidate, Prediction
from slhcat_kg.ranking.judge.answers import Answer

_FEWEST, _MOST = 5, 10
_EASY = 0.8
_OPTIONS = 6


def trial_size(budget: int) -> int:
    return min(_MOST, budget // 4) if budget // 4 >= _FEWEST else 0


def easy_ones(
    predictions: Iterable[Prediction], classes: Iterable[str], size: int, seed: int
) -> list[Prediction]:
    """The surest for each of several classes. A short list is filled up from `classes`."""
    sure = [one for one in predictions if one.candidates[0].probability >= _EASY]
    surest: dict[str, Prediction] = {}
    for one in sorted(sure, key=lambda one: -one.candidates[0].probability):
        surest.setdefault(one.candidates[0].target, one)
    if len(surest) < _FEWEST:
        return []
    others = sorted(classes)

    def filled(one: Prediction) -> Prediction:
        drawn = random.Random(f"{seed} {one.label}").sample(others, min(_OPTIONS, len(others)))
        listed = {candidate.target for candidate in one.candidates}
        more = [Candidate(iri, 0.0) for iri in drawn if iri not in listed]
        return one._replace(candidates=[*one.candidates, *more[: max(0, _OPTIONS - len(listed))]])

    return [filled(one) for one in list(surest.values())[:size]]


def passed(trial: Sequence[Answer]) -> int:
    return sum(a.choice == max(a.options, key=lambda one: one.probability).target for a in trial)


def is_failed(trial: Sequence[Answer]) -> bool:
    """It is lenient, since the ranker too may be wrong where it is sure."""
    return len(trial) >= _FEWEST and passed(trial) * 3 <= len(trial)
