"""Choosing among the candidates, from the best down."""

from collections.abc import Callable, Iterator, Sequence

from slhcat_kg.formats.display import printable
from slhcat_kg.match.axioms import Axioms
from slhcat_kg.match.candidates import Candidate
from slhcat_kg.match.coherence import Coherence
from slhcat_kg.model.correspondence import Scope
from slhcat_kg.model.mapping import Decision, Unmapped
from slhcat_kg.model.progress import log
from slhcat_kg.model.settings import Matching
from slhcat_kg.model.verdicts import CURATOR, Ruling

_NEARLY_TIED = 0.06


def select(
    candidates: Sequence[Candidate],
    axioms: Axioms,
    settings: Matching,
    label: Callable[[str], str],
    ruling: Ruling,
) -> Iterator[tuple[Candidate, Decision]]:
    """A class gets its best free partner, and those nearly tied with it."""
    strong = [candidate for candidate in candidates if candidate.score >= settings.threshold]
    given = [(Candidate(v.subject, v.object, 1.0, {}), v.scope) for v in ruling.mappings()]
    pairs = [*strong, *(candidate for candidate, _ in given)]
    coherence = Coherence(axioms, {iri for c in pairs for iri in (c.source, c.target)})
    best: dict[str, Candidate] = {}
    for candidate, scope in given:
        if scope is Scope.EQUAL:
            best |= dict.fromkeys((candidate.source, candidate.target), candidate)
            if coherence.admit(candidate.source, candidate.target):
                note = "The verdict %s = %s clashes with disjointness, and is obeyed"
                log.warning(
                    note, *(printable(label(i)) for i in (candidate.source, candidate.target))
                )
        yield candidate, Decision(candidate.target, 1.0, CURATOR, "accepted")
    accepted = {(candidate.source, candidate.target) for candidate, _ in given}
    for candidate in strong:
        if (ends := (candidate.source, candidate.target)) in accepted:
            continue
        rivals = [best[iri] for iri in ends if iri in best]
        if ruling.overrules(*ends):
            yield (
                candidate,
                Decision.unmapped(Unmapped.REJECTED, f'not "{label(candidate.target)}"'),
            )
        # If both ends have partners, one more pair would only tie two good mappings together.
        elif rivals and (
            settings.one_to_one
            or len(rivals) > 1
            or (rivals[0].source, rivals[0].target) in accepted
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
