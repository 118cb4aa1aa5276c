"""The training loop: Adam, with early stopping on the validation loss."""

import math
import random
from collections.abc import Iterator, Sequence

import torch

from slhcat_kg.align.paper.classifier import Classifier
from slhcat_kg.align.paper.examples import Examples
from slhcat_kg.model.prediction import Example
from slhcat_kg.model.progress import log, track

_STEPS_BETWEEN_VALIDATIONS = 100  # or one pass over the examples, if that is sooner
_BATCHES_SORTED_TOGETHER = 20


def train(classifier: Classifier, examples: Examples, seed: int) -> int:
    """Leaves the classifier with the weights that had the lowest validation loss."""
    settings, chance = classifier.settings, random.Random(seed)
    groups = classifier.parameter_groups()
    trained = [parameter for group in groups for parameter in group["params"]]
    optimiser = torch.optim.Adam(groups, fused=True)
    last_step = settings.max_steps or classifier.default_steps
    interval = min(
        _STEPS_BETWEEN_VALIDATIONS, math.ceil(len(examples.training) / settings.batch_size)
    )
    batches = _endless_batches(examples.training, settings.batch_size, chance)

    best, best_weights, waited = math.inf, [p.detach().clone() for p in trained], 0
    for step in track(range(1, last_step + 1), "Training"):
        classifier.train()
        optimiser.zero_grad()
        _loss(classifier, next(batches), chance).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        if step % interval == 0 or step == last_step:
            loss = _validation_loss(classifier, examples.validation)
            log.info("Step %d: validation loss %.3f", step, loss)
            if loss < best:
                best, best_weights, waited = loss, [p.detach().clone() for p in trained], 0
            elif (waited := waited + 1) == settings.patience:
                break
    with torch.no_grad():
        for parameter, weights in zip(trained, best_weights, strict=True):
            parameter.copy_(weights)
    return step


def _endless_batches(
    examples: Sequence[Example], size: int, chance: random.Random
) -> Iterator[Sequence[Example]]:
    """Shuffled, with names of like length together, which halves the padding."""
    while True:
        order = chance.sample(examples, len(examples))
        batches = []
        for start in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
            batches += _by_length(order[start : start + size * _BATCHES_SORTED_TOGETHER], size)
        chance.shuffle(batches)
        yield from batches


def _by_length(examples: Sequence[Example], size: int) -> list[list[Example]]:
    ordered = sorted(examples, key=lambda example: len(example.name))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def _loss(classifier: Classifier, batch: Sequence[Example], chance: random.Random) -> torch.Tensor:
    labels = [classifier.classes.index(example.target or "") for example in batch]
    names = [example.name for example in batch]
    return classifier.loss(names, torch.tensor(labels, device=classifier.device), chance)


@torch.no_grad()
def _validation_loss(classifier: Classifier, examples: Sequence[Example]) -> float:
    classifier.eval()
    chance = random.Random(0)  # the same hints at every validation
    losses = (_loss(classifier, b, chance).item() * len(b) for b in _by_length(examples, 64))
    return sum(losses) / len(examples)
