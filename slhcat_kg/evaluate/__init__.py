"""Scoring any mappings against right answers."""

from slhcat_kg.evaluate.reference import Agreement
from slhcat_kg.evaluate.run import evaluate
from slhcat_kg.evaluate.scores import Scores

__all__ = ["Agreement", "Scores", "evaluate"]
