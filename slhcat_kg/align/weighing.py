"""Weighing uncertain evidence, and backing off to an ancestor where it points to relatives."""

from collections.abc import Sequence
from math import prod

from slhcat_kg.align.case import names_of
from slhcat_kg.align.lexicon.tables import Tables
from slhcat_kg.align.paper.rules import allowed_by_rule_1
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import Decision, Evidence, Status

# How often a source's class is taken to hold the members, at the source's highest score. These are
# judgements from reading unlabelled output, and were fitted to no answers.
_RELIABILITY = {
    "lexicon": 1.0,
    "synonyms": 0.85,
    "members": 0.85,
    "siblings": 0.85,
    "wordnet": 0.85,
    "hypernyms": 0.75,
    "inheritance": 0.55,
    "neighbours": 0.5,
    "similarity": 0.3,
    "ner": 0.4,
}
_DOUBT_LEFT_PER_STEP_UP = 0.85  # an ancestor is likelier to be true than the class proposed
_WEIGHT_OF_DISSENT = 0.4
_ENOUGH = 0.5
_HIGHEST = 0.89  # the sources are not independent, so no pile of them makes a sure mapping


def weigh(evidence: Sequence[Evidence], target: Ontology, tables: Tables) -> Decision:
    """The deepest class that is more likely than not to hold the members."""
    votes = [e for e in allowed_by_rule_1(evidence, target, tables) if e.source in _RELIABILITY]
    votes += [e for e in evidence if e.target is None and e.source in _RELIABILITY]
    proposed = {vote.target for vote in votes if vote.target}
    shared = {target.common_ancestor([a, b]) for a in proposed for b in proposed}
    beliefs = {iri: _belief(iri, votes, target) for iri in shared if iri}
    likely = [
        iri for iri, belief in beliefs.items() if belief >= _ENOUGH and iri not in tables.too_broad
    ]
    if not likely:
        said = f"nothing is likely enough among {names_of(sorted(proposed))}"
        return Decision.unmapped(
            Status.NO_EVIDENCE, said if proposed else "no source proposes a class"
        )

    surest = max(sorted(likely), key=beliefs.__getitem__)
    best = max(
        sorted(iri for iri in likely if target.is_under(iri, surest)),
        key=lambda iri: (target.depth(iri), beliefs[iri]),
    )
    backers = dict.fromkeys(v.source for v in votes if v.target and target.is_under(v.target, best))
    how = "proposed by" if best in proposed else "the common ancestor of the classes from"
    confidence = round(min(beliefs[best], _HIGHEST), 2)
    return Decision(best, confidence, "weighed", f"{how} {', '.join(backers)}")


def _belief(iri: str, votes: Sequence[Evidence], target: Ontology) -> float:
    """Each source speaks once for the class and once against it, with its strongest vote."""
    support: dict[str, float] = {}
    dissent: dict[str, float] = {}
    for vote in votes:
        strength = _RELIABILITY[vote.source] * vote.score
        if vote.target and target.is_under(vote.target, iri):
            steps = min(2, target.depth(vote.target) - target.depth(iri))
            strength = 1 - (1 - strength) * _DOUBT_LEFT_PER_STEP_UP**steps
            support[vote.source] = max(support.get(vote.source, 0), strength)
        elif not (vote.target and target.is_under(iri, vote.target)):
            dissent[vote.source] = max(dissent.get(vote.source, 0), strength)
    for_it, against = (1 - prod(1 - s for s in side.values()) for side in (support, dissent))
    return for_it * (1 - _WEIGHT_OF_DISSENT * against)
