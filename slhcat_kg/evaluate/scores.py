"""The scores. docs/evaluation.md defines each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from slhcat_kg.model.iris import local_name
from slhcat_kg.model.ontology import Ontology

_CONFUSIONS_LISTED = 15


@dataclass(frozen=True)
class Judged:
    """One row of the gold table beside its prediction. None stands for no class."""

    answer: str | None
    alternatives: frozenset[str | None]
    predicted: frozenset[str]

    @property
    def is_right(self) -> bool:
        """Two classes are never right."""
        given: set[str | None] = set(self.predicted) or {None}
        return len(given) == 1 and given <= self.alternatives | {self.answer}

    def is_sound(self, target: Ontology) -> bool:
        right = [iri for iri in (self.answer, *self.alternatives) if iri]
        return all(any(target.is_under(r, given) for r in right) for given in self.predicted)

    def outcome(self, target: Ontology) -> str:
        if not self.predicted:
            return "missing"
        if self.is_right:
            return "correct"
        return "too_general" if len(self.predicted) == 1 and self.is_sound(target) else "wrong"


@dataclass(frozen=True)
class Averages:
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, hits: int, predicted: int, expected: int) -> "Averages":
        return cls(
            ratio(hits, predicted), ratio(hits, expected), ratio(2 * hits, predicted + expected)
        )


@dataclass(frozen=True)
class Confusion:
    answer: str
    predicted: str
    rows: int


@dataclass(frozen=True)
class Scores:
    rows: int
    class_rows: int
    class_accuracy: float
    overall_accuracy: float
    precision: float
    soundness: float
    coverage: float
    macro: Averages
    micro: Averages
    outcomes: dict[str, int]  # of the rows whose answer is a class
    confusions: list[Confusion]


def score(rows: Sequence[Judged], target: Ontology) -> Scores:
    class_rows = [row for row in rows if row.answer]
    mapped = [row for row in rows if row.predicted]
    outcomes = Counter(row.outcome(target) for row in class_rows)
    confusions = Counter(
        (_names([row.answer]), _names(row.predicted)) for row in rows if not row.is_right
    )
    return Scores(
        rows=len(rows),
        class_rows=len(class_rows),
        class_accuracy=ratio(outcomes["correct"], len(class_rows)),
        overall_accuracy=ratio(sum(row.is_right for row in rows), len(rows)),
        precision=ratio(sum(row.is_right for row in mapped), len(mapped)),
        soundness=ratio(sum(row.is_sound(target) for row in mapped), len(mapped)),
        coverage=ratio(len(mapped), len(rows)),
        macro=_macro(class_rows),
        micro=Averages.of(
            outcomes["correct"], len(class_rows) - outcomes["missing"], len(class_rows)
        ),
        outcomes={name: outcomes[name] for name in ("correct", "too_general", "wrong", "missing")},
        confusions=[Confusion(*pair, n) for pair, n in confusions.most_common(_CONFUSIONS_LISTED)],
    )


def _macro(rows: Sequence[Judged]) -> Averages:
    """The mean over each class that is an answer or a prediction. An alternative is a hit."""
    hits = Counter(row.answer for row in rows if row.predicted and row.is_right)
    expected = Counter(row.answer for row in rows)
    predicted = hits + Counter(iri for row in rows if not row.is_right for iri in row.predicted)
    classes = [Averages.of(hits[c], predicted[c], expected[c]) for c in expected + predicted]
    if not classes:
        return Averages(0, 0, 0)
    return Averages(
        fmean(c.precision for c in classes),
        fmean(c.recall for c in classes),
        fmean(c.f1 for c in classes),
    )


def ratio(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _names(classes: Iterable[str | None]) -> str:
    return " + ".join(sorted(local_name(iri) for iri in classes if iri)) or "(none)"
