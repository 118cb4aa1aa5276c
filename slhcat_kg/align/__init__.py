"""SLHCat: hanging a source hierarchy under the most specific classes of a target."""

from slhcat_kg.align.export import export, export_graph
from slhcat_kg.align.run import align
from slhcat_kg.align.suggest import suggest
from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.model.prediction import Prediction, Status
from slhcat_kg.model.settings import Configuration, Method, Settings, Training
from slhcat_kg.ranking.judge import Judge
from slhcat_kg.store.explain import explain

__all__ = [
    "Alignment",
    "Configuration",
    "Judge",
    "Method",
    "Prediction",
    "Settings",
    "Status",
    "Training",
    "align",
    "explain",
    "export",
    "export_graph",
    "suggest",
]
