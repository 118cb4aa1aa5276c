"""The default method, which goes by what happened to the ends and by how well they still match."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import expm1, log, log1p

from slhcat_kg.evolve.risk.signals import Signal
from slhcat_kg.evolve.risk.situation import LabelledStep, Situation
from slhcat_kg.model.change import RETIRING
from slhcat_kg.model.logistic import Features, LogisticModel

_BREAKING = ("subject retired", "object retired")


@dataclass(frozen=True)
class Auto:
    removal: LogisticModel  # will this mapping go?
    gain: LogisticModel  # will this unmapped entity get a mapping?
    change: LogisticModel  # will a mapping change within the radius of this change?

    @classmethod
    def fitted_to(cls, history: Sequence[LabelledStep]) -> "Auto":
        model = cls(*map(LogisticModel.prior, ("removal", "gain", "change")))
        if not history:
            return model
        removal = model.removal.fitted(
            [_features(signals) for past, _ in history for signals in past.signals.of_mappings],
            (removed for _, outcome in history for removed in outcome.removed),
        )
        gain = model.gain.fitted(
            [_features(s) for past, _ in history for s in past.signals.of_unmapped.values()],
            (
                iri in outcome.gained
                for past, outcome in history
                for iri in past.signals.of_unmapped
            ),
        )
        model = replace(model, removal=removal, gain=gain)
        change = model.change.fitted(
            [row for past, _ in history for row in model.features_of_changes(past)],
            (affecting for _, outcome in history for affecting in outcome.affecting),
        )
        return replace(model, change=change)

    def mappings(self, situation: Situation) -> list[float]:
        """A mapping that the release breaks stays above one half, however slow curators were."""
        rows = [_features(signals) for signals in situation.signals.of_mappings]
        return [
            (1 + chance) / 2 if any(name in row for name in _BREAKING) else chance
            for row, chance in zip(rows, self.removal.probabilities(rows).tolist(), strict=True)
        ]

    def changes(self, situation: Situation) -> list[float]:
        return list(self.change.probabilities(self.features_of_changes(situation)).tolist())

    def features_of_changes(self, situation: Situation) -> list[Features]:
        if not situation.near:
            return []
        nearby = situation.neighbourhood.totals(self.hazards(situation))
        return [
            {
                "trouble nearby": log(expm1(min(nearby.get(iri, 0) + 1e-3, 8))),
                "distance": situation.distances[iri] / max(1, situation.neighbourhood.radius),
                **{"retired" if kind in RETIRING else kind.value: 1 for kind in side.changed[iri]},
            }
            for side, iri in situation.near
        ]

    def hazards(self, situation: Situation) -> dict[str, float]:
        """For each entity, the expected number of changed mappings that end at it."""
        signals = situation.signals
        events = zip(
            [(m.subject, m.object) for m in situation.step.mappings]
            + [(iri,) for iri in signals.of_unmapped],
            [*signals.of_mappings, *signals.of_unmapped.values()],
            [
                *self.removal.probabilities([_features(s) for s in signals.of_mappings]),
                *self.gain.probabilities([_features(s) for s in signals.of_unmapped.values()]),
            ],
            strict=True,
        )
        hazards: dict[str, float] = defaultdict(float)
        for ends, reasons, chance in events:
            shares = [(iri, 1.0, 1) for iri in ends]
            shares += [(iri, s.strength, len(s.others)) for s in reasons for iri in s.others]
            for iri, strength, among in shares:
                # A change beside one end usually has the other within its radius too.
                hazards[iri] -= 0.7 * log1p(-chance * 0.999 * strength / among)
        return hazards


def _features(signals: Iterable[Signal]) -> Features:
    row: dict[str, float] = {}
    for signal in signals:
        row[signal.name] = max(signal.strength, row.get(signal.name, 0))
    return row
