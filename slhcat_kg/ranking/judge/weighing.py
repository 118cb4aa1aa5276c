"""How far a judge's answers are believed, although nobody knows the right ones.

A judge is taken to know the answer for some share of the questions, and to guess for the rest. One
that knows chooses what the ranker finds plausible more often than a guess would, which gives the
share away.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from slhcat_kg.model.prediction import Candidate, Decision, Evidence, Prediction, Status, led_by
from slhcat_kg.model.verdicts import IsUnder
from slhcat_kg.ranking.judge.answers import Answer

_SHARES = np.linspace(0.01, 0.99, 50)
_BENEFIT_OF_THE_DOUBT = 3  # the prior is the share to this power
_RANKER_MAY_ERR = 0.15  # this much belief is spread evenly, as the queue holds its likely mistakes
_MAY_BE_VAGUE = 0.4  # so much of the belief in an option passes to the options under it
_LIKELY = 0.5
_HIGHEST = 0.85  # a strong model's mistakes are plausible ones, which the estimate cannot see


class Opinion(NamedTuple):
    """A model's verdict on one class."""

    iri: str
    choice: str | None  # None says that no option fits
    options: frozenset[str]
    confidence: float
    model: str

    @property
    def is_followed(self) -> bool:
        return self.confidence >= _LIKELY

    @property
    def evidence(self) -> Evidence:
        said = "it among" if self.choice else "none of"
        reason = f"{self.model} chose {said} the {len(self.options)} that it was shown"
        return Evidence(Status.JUDGED.value, self.choice, self.confidence, reason)

    @property
    def decision(self) -> Decision:
        """Its method has the model's name, which every output then shows."""
        if self.choice is None:
            return Decision.unmapped(Status.DECLINED, self.evidence.reason)
        method = f"{Status.JUDGED} {self.model}"
        return Decision(self.choice, self.confidence, method, self.evidence.reason, Status.JUDGED)

    def deciding(self, one: Prediction) -> Prediction:
        doubt = 1 - self.confidence
        doubted = (Candidate(iri, round(chance * doubt, 3)) for iri, chance in one.candidates)
        candidates = led_by(self.decision, one.candidates) or tuple(doubted)
        return self.noted(one._replace(decision=self.decision, candidates=candidates))

    def noted(self, one: Prediction) -> Prediction:
        return one._replace(evidence=[*one.evidence, self.evidence])


def weighed(answers: Sequence[Answer], model: str, is_under: IsUnder) -> list[Opinion]:
    """Of the readable answers, each with the probability that it is right."""
    readable = [answer for answer in answers if answer.number is not None]
    priors = np.array([_prior(answer, is_under) for answer in readable])
    guesses = np.array([1 / (len(answer.options) + 1) for answer in readable])
    likelihoods = np.outer(_SHARES, priors) + np.outer(1 - _SHARES, guesses)
    logarithms = np.log(likelihoods).sum(axis=1) + _BENEFIT_OF_THE_DOUBT * np.log(_SHARES)
    knows = np.average(_SHARES, weights=np.exp(logarithms - logarithms.max()))
    guessed = (1 - knows) * guesses
    chances = (priors * (knows + guessed) / (priors * knows + guessed)).clip(0, _HIGHEST).round(2)
    return [
        Opinion(a.subject, a.choice, frozenset(one.target for one in a.options), chance, model)
        for a, chance in zip(readable, chances.tolist(), strict=True)
    ]


def _prior(answer: Answer, is_under: IsUnder) -> float:
    options, listed = [one.target for one in answer.options], np.zeros(len(answer.options))
    for place, (iri, probability) in enumerate(answer.options):
        below = [n for n, other in enumerate(options) if n != place and is_under(other, iri)]
        passed = probability * _MAY_BE_VAGUE if below else 0
        listed[place] += probability - passed
        listed[below] += passed / (len(below) or 1)
    beliefs = [max(0, 1 - sum(listed)), *listed]
    belief = beliefs[answer.number or 0] / sum(beliefs)
    return float((1 - _RANKER_MAY_ERR) * belief + _RANKER_MAY_ERR / len(beliefs))
