"""Scoring any mappings against a table of right answers."""

from slhcat_kg.evaluate.run import evaluate
from slhcat_kg.evaluate.scores import Scores

__all__ = ["Scores", "evaluate"]
