"""What the two classifiers have in common."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForMaskedLM

from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.progress import track
from slhcat_kg.model.settings import Method, Training

_PREDICTION_BATCH = 64


class Parts(NamedTuple):
    language_model: Any
    tokenizer: Any
    classes: list[str]
    target: Ontology
    settings: Training


class Classifier(nn.Module, ABC):
    method: ClassVar[Method]

    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self.language_model, self.tokenizer, self.classes, self.target, self.settings = parts
        positions = self.language_model.config.max_position_embeddings - 2
        self.max_length = min(self.settings.max_length, positions)

    @abstractmethod
    def loss(self, names: Sequence[str], labels: Tensor, chance: random.Random) -> Tensor:
        """The mean cross-entropy of a batch."""

    @abstractmethod
    def probabilities(self, names: Sequence[str]) -> Tensor:
        """A row for each name, and a column for each of `classes`."""

    @abstractmethod
    def parameter_groups(self) -> list[dict[str, Any]]:
        """What is to be trained, at which learning rate."""

    @property
    @abstractmethod
    def default_steps(self) -> int:
        """Where training stops if the validation loss is still falling."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def predict(self, names: Sequence[str]) -> Iterator[tuple[int, Tensor]]:
        """Each name's index and probabilities, in order of length, which saves padding."""
        self.eval()
        order = sorted(range(len(names)), key=lambda index: len(names[index]))
        for start in track(range(0, len(order), _PREDICTION_BATCH), "Classifying names"):
            batch = order[start : start + _PREDICTION_BATCH]
            with torch.no_grad():
                rows = self.probabilities([names[index] for index in batch]).cpu()
            yield from zip(batch, rows, strict=True)


def model_class(method: Method) -> Any:
    return AutoModel if method == Method.BERT else AutoModelForMaskedLM


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
