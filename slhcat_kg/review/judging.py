"""What accepting, rejecting and correcting mean for the rows of the decisions file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.prediction import Prediction
from slhcat_kg.model.verdicts import NO_TERM, forbids
from slhcat_kg.review.edits import Wanted, merged
from slhcat_kg.review.run_index import RunIndex

_RUNNERS_UP = 5


def runners_up(predictions: Iterable[Prediction]) -> list[str]:
    """For classes with one result, the other candidates, the likeliest over all of them first."""
    summed: defaultdict[str, float] = defaultdict(float)
    for one in predictions:
        for iri, probability in one.runners_up:
            summed[iri] += probability
    return sorted(summed, key=lambda iri: -summed[iri])[:_RUNNERS_UP]


def judged(
    run_index: RunIndex,
    sheet: VerdictSheet,
    entries: Sequence[Prediction],
    verdict: str,
    typed: str,
) -> tuple[str, Wanted]:
    """`entries` have one result. `typed` is the right class, for a correction."""
    old, name = entries[0].decision.target, run_index.targets.name
    if verdict == "correct":
        new = run_index.targets.find(typed)
        said = f"{'Accepted' if new == old else 'Corrected to'} {name(new)}"
    elif verdict == "accept":
        new, said = old or NO_TERM, f"Accepted {name(old)}"
    elif verdict == "reject" and old:
        new, said = None, f"Rejected {name(old)}"
    else:
        raise InputError(f"{verdict!r} is no verdict that can be given here")
    wanted = merged(sheet, (row for entry in entries for row in _rows(run_index, entry, new)))
    is_under = run_index.targets.hierarchy.is_under
    for iri in (entry.iri for entry in entries if new):
        # An earlier correction gives way, but not another partner that `match` has found.
        others = {e.decision.target for e in run_index.by_iri[iri] if new != NO_TERM} - {old}
        wanted[iri] = [
            row
            for row in wanted[iri]
            if (
                not forbids(row, new or "", is_under)
                if row.negated
                else row.object in {new, *others}
            )
        ]
    return said, wanted


def _rows(run_index: RunIndex, entry: Prediction, new: str | None) -> Iterator[Mapping]:
    old, relation = entry.decision.target, entry.decision.relation

    def row(kind: Relation, value: str, negated: bool = False) -> Mapping:
        labels = entry.label, run_index.targets.label(value)
        return Mapping(
            entry.iri, kind.value, value, None, None, negated, *labels, versions=run_index.versions
        )

    # Whatever is under a subclass of the old class is still under that.
    is_refined = run_index.targets.hierarchy.is_under(new or "", old or "")
    if old and old != new and not (is_refined and relation is Relation.SUBCLASS):
        yield row(relation, old, negated=True)
    if new:
        usual = Relation.EQUIVALENT if run_index.is_matching else Relation.SUBCLASS
        yield row(relation if new == old else usual, new)
