"""The fitted model that ships in the wheel. scripts/fit_ranker.py makes it."""

import json
import re
from functools import cache
from math import exp, log
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.ranking.network import Network

SHIPPED = ONTOLOGIES / "ranker.json"
_NEARLY_0 = 0.002


class Calibration(NamedTuple):
    """A logistic regression, from a belief to the probability that a mapping is true."""

    intercept: float
    of_belief: float
    of_listed: float

    def probability(self, belief: float, listed: float) -> float:
        """`belief` is in a class and all under it, and `listed` in all the candidates."""
        score = self.intercept + self.of_belief * logit(belief) + self.of_listed * logit(listed)
        return 1 / (1 + exp(-score))


class Weights(NamedTuple):
    by_name: Network
    in_context: Network
    calibration: Calibration
    across_languages: Calibration  # a multilingual encoder is wrong far more often

    @classmethod
    def read(cls, path: Path) -> "Weights":
        data = json.loads(path.read_text("utf-8"))
        networks = Network.from_data(data["by_name"]), Network.from_data(data["in_context"])
        return cls(*networks, *(Calibration(**data[name]) for name in cls._fields[2:]))

    def write(self, path: Path) -> None:
        data = {name: getattr(self, name)._asdict() for name in self._fields[2:]}
        data |= {"by_name": self.by_name.as_data(), "in_context": self.in_context.as_data()}
        write_json(path, data)


def write_json(path: Path, data: object) -> None:
    """With each list of numbers on one line."""
    text = json.dumps(data, indent=1)
    in_rows = re.sub(r"\[[-\d\s.,e]+\]", lambda row: "".join(row[0].split()), text)
    path.write_text(in_rows + "\n", "utf-8")


@cache
def shipped() -> Weights:
    return Weights.read(SHIPPED)


def logit(probability: float) -> float:
    return log((probability + _NEARLY_0) / (max(1 - probability, 0) + _NEARLY_0))
