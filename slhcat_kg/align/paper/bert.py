"""Fine-tuning: a linear layer on the last hidden state of [CLS]."""

import random
from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from slhcat_kg.align.paper.classifier import Classifier, Parts
from slhcat_kg.model.settings import Method

_BERT_BASE_SIZE = 100_000_000  # parameters
_PAPER_RATE = 1e-5
_SMALL_MODEL_RATE = 1e-4
_NEW_LAYER_SPEED_UP = 30


class BertClassifier(Classifier):
    method = Method.BERT

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        language_model, classes = self.language_model, self.classes
        self.output = nn.Linear(language_model.config.hidden_size, len(classes))
        self._is_small = language_model.num_parameters() < _BERT_BASE_SIZE

    @property
    def default_steps(self) -> int:
        return 1000 if self._is_small else 20_000

    def loss(self, names: Sequence[str], labels: Tensor, chance: random.Random) -> Tensor:
        return nn.functional.cross_entropy(self._logits(names), labels)

    def probabilities(self, names: Sequence[str]) -> Tensor:
        return self._logits(names).softmax(dim=1)

    def parameter_groups(self) -> list[dict[str, Any]]:
        if not self._is_small:
            return [
                {
                    "params": list(self.parameters()),
                    "lr": self.settings.learning_rate or _PAPER_RATE,
                }
            ]
        # Word vectors are half of a small model, and a batch of titles touches almost none.
        self.language_model.get_input_embeddings().requires_grad_(False)
        rate = self.settings.learning_rate or _SMALL_MODEL_RATE
        return [
            {
                "params": [p for p in self.language_model.parameters() if p.requires_grad],
                "lr": rate,
            },
            {"params": list(self.output.parameters()), "lr": rate * _NEW_LAYER_SPEED_UP},
        ]

    def _logits(self, names: Sequence[str]) -> Tensor:
        tokens = self.tokenizer(
            list(names),
            padding=True,
            truncation=True,
            max_length=self.max_length,
            return_tensors="pt",
        )
        states = self.language_model(**tokens.to(self.device)).last_hidden_state
        logits: Tensor = self.output(states[:, 0])
        return logits
