"""The paper's labels: which changes are near the alignment, and which of those affected it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from slhcat_kg.evolve.risk.neighbourhood import Neighbourhood
from slhcat_kg.evolve.risk.signals import Signals
from slhcat_kg.evolve.step import Side, Step
from slhcat_kg.model.mapping import Mapping


@dataclass(frozen=True, eq=False)
class Situation:
    """A step, with all that predictions are made from."""

    step: Step
    neighbourhood: Neighbourhood

    @cached_property
    def distances(self) -> dict[str, int]:
        """From the nearest end of a mapping, within the radius."""
        return self.neighbourhood.distances(_ends(self.step.mappings))

    @cached_property
    def near(self) -> list[tuple[Side, str]]:
        """The changes that are classified."""
        return [(side, iri) for side, iri in self.step.changed() if iri in self.distances]

    @cached_property
    def signals(self) -> Signals:
        return Signals(self.step)


@dataclass(frozen=True)
class Outcome:
    """What became of the alignment. It is learnt from and scored against, never predicted from."""

    removed: list[bool]  # for each mapping; an altered predicate counts
    gained: frozenset[str]  # the ends of the added mappings
    distances: dict[str, int]  # from the nearest end of a changed mapping, within the radius
    affecting: list[bool]  # for each near change

    @classmethod
    def of(cls, situation: Situation, new_mappings: Sequence[Mapping]) -> "Outcome":
        old_mappings = situation.step.mappings
        old, new = {m.claim for m in old_mappings}, {m.claim for m in new_mappings}
        added = [mapping for mapping in new_mappings if mapping.claim not in old]
        removed = [mapping for mapping in old_mappings if mapping.claim not in new]
        distances = situation.neighbourhood.distances(_ends([*added, *removed]))
        return cls(
            [mapping.claim not in new for mapping in old_mappings],
            _ends(added),
            distances,
            [iri in distances for _, iri in situation.near],
        )


LabelledStep = tuple[Situation, Outcome]


def _ends(mappings: Iterable[Mapping]) -> frozenset[str]:
    return frozenset(iri for mapping in mappings for iri in (mapping.subject, mapping.object))
