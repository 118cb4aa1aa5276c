"""Prompt tuning: a soft template and a weighted verbalizer around a frozen masked language model.

The input is  [CLS] P1 P2 P3 category P4 P5 [MASK] . name . hint [SEP]  where P are learned vectors.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from slhcat_kg.align.paper.classifier import Classifier, Parts
from slhcat_kg.model.settings import Method

_BEFORE, _AFTER = "each member of", "is a"  # the words that the soft tokens start as
_TEMPLATE_RATE = 5e-3
_WEIGHT_SPEED_UP = 10


class PromptClassifier(Classifier):
    method = Method.PROMPT

    def __init__(self, parts: Parts, words: Sequence[Sequence[str]]) -> None:
        super().__init__(parts)
        language_model, tokenizer, classes = self.language_model, self.tokenizer, self.classes
        self.words = [list(related) for related in words]
        before, middle, after = (self._ids(text) for text in (_BEFORE, "category", _AFTER))
        self._template = [tokenizer.cls_token_id, *before, *middle, *after, tokenizer.mask_token_id]
        self._soft = [
            *range(1, 1 + len(before)),
            *range(len(self._template) - 1 - len(after), len(self._template) - 1),
        ]
        vectors = language_model.get_input_embeddings().weight
        self.soft_tokens = nn.Parameter(vectors[[*before, *after]].detach().clone())
        self.log_weights = nn.Parameter(torch.zeros(len(classes), len(self.words[0])))
        self._score_only_the_related_words()
        language_model.requires_grad_(False)
        self._paths = [self._path_to(iri) if iri in self.target else [] for iri in self.classes]

    @property
    def default_steps(self) -> int:
        return 500

    def train(self, mode: bool = True) -> "PromptClassifier":
        super().train(mode)
        self.language_model.eval()  # frozen, so dropout would only add noise
        return self

    def parameter_groups(self) -> list[dict[str, Any]]:
        rate = self.settings.learning_rate or _TEMPLATE_RATE
        return [
            {"params": [self.soft_tokens], "lr": rate},
            {"params": [self.log_weights], "lr": rate * _WEIGHT_SPEED_UP},
        ]

    def loss(self, names: Sequence[str], labels: Tensor, chance: random.Random) -> Tensor:
        """With hints, half of the names come with one of their class's ancestors."""
        hints = [
            chance.choice(self._paths[label])
            if self.settings.hint and chance.random() < 0.5
            else None
            for label in labels.tolist()
        ]
        return nn.functional.cross_entropy(self._logits(names, hints), labels)

    def probabilities(self, names: Sequence[str]) -> Tensor:
        """With hints, the likeliest branch is scored again with its own class as the hint."""
        result = self._logits(names, [None] * len(names)).softmax(dim=1)
        reached: dict[int, str | None] = dict.fromkeys(
            range(len(names)) if self.settings.hint else ()
        )
        while reached := self._one_level_down(result, reached):
            rows = list(reached)
            within = self._logits([names[row] for row in rows], list(reached.values())).softmax(
                dim=1
            )
            inside = self._under(list(reached.values()))
            share = (result[rows] * inside).sum(dim=1, keepdim=True)
            result[rows] = torch.where(inside, within * share, result[rows])
        return result

    def _one_level_down(
        self, result: Tensor, reached: dict[int, str | None]
    ) -> dict[int, str | None]:
        """Levels that leave no doubt are passed without asking the model again."""
        further: dict[int, str | None] = {}
        for row, node in reached.items():
            probabilities = result[row].tolist()
            while True:
                branches: dict[str | None, float] = defaultdict(float)
                for path, probability in zip(self._paths, probabilities, strict=True):
                    if node is None or node in path:
                        below = path[path.index(node) + 1 :] if node else path
                        branches[below[0] if below else None] += probability
                node = max(branches, key=branches.__getitem__)
                if node is None:
                    break
                if branches[node] < 0.99 * sum(branches.values()):
                    further[row] = node
                    break
        return further

    def _logits(self, names: Sequence[str], hints: Sequence[str | None]) -> Tensor:
        """The log of the weighted sum of each class's word probabilities, up to a constant."""
        texts = [
            f". {name} . {self.target.labels[hint].text if hint else ''}"
            for name, hint in zip(names, hints, strict=True)
        ]
        room = max(1, self.max_length - len(self._template) - 1)
        rows = [[*self._template, *self._ids(t)[:room], self.tokenizer.sep_token_id] for t in texts]
        tokens = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(self.device)
        vectors = self.language_model.get_input_embeddings()(tokens["input_ids"])
        vectors[:, self._soft] = self.soft_tokens
        output = self.language_model(inputs_embeds=vectors, attention_mask=tokens["attention_mask"])
        words = output.logits[:, len(self._template) - 1].view(len(names), *self.log_weights.shape)
        logits: Tensor = (words + self.log_weights).logsumexp(dim=2)
        return logits.masked_fill(~self._under(hints), -torch.inf)

    def _under(self, hints: Sequence[str | None]) -> Tensor:
        rows = [[hint is None or hint in path for path in self._paths] for hint in hints]
        return torch.tensor(rows, device=self.device)

    def _score_only_the_related_words(self) -> None:
        """A word of several tokens gets the mean of its tokens' logits."""
        vocabulary = self.language_model.get_output_embeddings()
        pieces = [self._ids(w) or [self.tokenizer.unk_token_id] for ws in self.words for w in ws]
        scorer = nn.Linear(vocabulary.in_features, len(pieces))
        with torch.no_grad():
            scorer.weight.copy_(torch.stack([vocabulary.weight[ids].mean(dim=0) for ids in pieces]))
            scorer.bias.copy_(torch.stack([vocabulary.bias[ids].mean() for ids in pieces]))
        self.language_model.set_output_embeddings(scorer)

    def _path_to(self, iri: str) -> list[str]:
        path = [iri]
        while parents := [p for p in self.target.parents.get(path[0], ()) if p not in path]:
            path.insert(0, parents[0])
        return path

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(" " + text, add_special_tokens=False))
