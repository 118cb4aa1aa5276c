"""Keeping an alignment right when its ontologies change."""

from slhcat_kg.evolve.assessment import Impact
from slhcat_kg.evolve.backtest import Trial, backtest
from slhcat_kg.evolve.diff import diff
from slhcat_kg.evolve.impact import impact
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.risk import Action
from slhcat_kg.model.settings import Embedding, Forecasting, Link, Walker

__all__ = [
    "Action",
    "Embedding",
    "Forecasting",
    "Impact",
    "Link",
    "Reading",
    "Trial",
    "Walker",
    "backtest",
    "diff",
    "impact",
]
