"""Choosing among the candidates, from the best down."""

from collections.abc import Callable, Iterator, Sequence

from slhcat_kg.match.axioms import Axioms
from slhcat_kg.match.candidates import Candidate
from slhcat_kg.match.coherence import Coherence
from slhcat_kg.model.mapping import Decision, Unmapped
from slhcat_kg.model.settings import Matching

_NEARLY_TIED = 0.06


def select(
    candidates: Sequence[Candidate],
    axioms: Axioms,
    settings: Matching,
    label: Callable[[str], str],
) -> Iterator[tuple[Candidate, Decision]]:
    """A class gets its best free partner, and those nearly tied with it."""
    strong = [candidate for candidate in candidates if candidate.score >= settings.threshold]
    coherence = Coherence(axioms, {iri for c in strong for iri in (c.source, c.target)})
    best: dict[str, Candidate] = {}
    for candidate in strong:
        ends = candidate.source, candidate.target
        rivals = [best[iri] for iri in ends if iri in best]
        # If both ends have partners, one more pair would only tie two good mappings together.
        if rivals and (
            settings.one_to_one
            or len(rivals) > 1
            or rivals[0].score - candidate.score > _NEARLY_TIED
        ):
            reason = f'"{label(rivals[0].source)}" is matched with "{label(rivals[0].target)}"'
            yield candidate, Decision.unmapped(Unmapped.TAKEN, reason)
        elif clash := coherence.admit(*ends):
            victim, one, other = map(label, clash)
            reason = (
                f'with it, "{victim}" would lie under "{one}" and "{other}", which are disjoint'
            )
            yield candidate, Decision.unmapped(Unmapped.CLASH, reason)
        else:
            for iri in ends:
                best.setdefault(iri, candidate)
            yield (
                candidate,
                Decision(candidate.target, candidate.score, candidate.method, candidate.reason),
            )
