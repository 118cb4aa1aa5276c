"""Why a class of the latest run was mapped as it was."""

from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

from pyoxigraph import Literal, NamedNode

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import search_key
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.prediction import Evidence
from slhcat_kg.store import Store
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.reader import Reader
from slhcat_kg.store.results import PHRASE_SEPARATOR, stored_mappings
from slhcat_kg.store.source import label_of

_NAMES_COMPARED = 20_000  # with one that is not found; a million would take half a minute


@dataclass(frozen=True)
class Explanation:
    iri: str
    label: str
    root_phrases: list[str]
    evidence: list[Evidence]
    mapping: Mapping | None
    rule: str  # the rule that decided or, without a mapping, why there is none
    reason: str


def explain(name_or_iri: str, *, store: Store | None = None) -> list[Explanation]:
    """One explanation for each class with that IRI or name. Letter case does not matter."""
    with (store or Store()).reading() as reader:
        return [
            explanation_of(reader, iri) for iri in _find(reader.graphs("evidence"), name_or_iri)
        ]


def _find(evidence: Graphs, wanted: str) -> list[str]:
    try:
        node = NamedNode(wanted.strip("<>"))
        if any(evidence.rows("results/decision", **{"class": node})):
            return [node.value]
    except ValueError:
        pass  # a name, then
    key = search_key(wanted.removeprefix("Category:"))
    if found := sorted(iri for _, iri in evidence.rows("results/named", name=Literal(key))):
        return found
    rows = list(islice(evidence.rows("results/named"), _NAMES_COMPARED))
    for other_number in (key + "s", key.removesuffix("s")):
        rows += evidence.rows("results/named", name=Literal(other_number))
    close = get_close_matches(key, {name for name, _ in rows if name[:3] == key[:3]})
    hint = "did you mean " + " or ".join(map(repr, close)) + "?" if close else ""
    raise InputError(f"the latest run has no class called {wanted!r}", hint=hint)


def explanation_of(reader: Reader, iri: str) -> Explanation:
    graphs, bound = reader.graphs("evidence"), {"class": NamedNode(iri)}
    [(_, rule, reason, phrases)] = graphs.rows("results/decision", **bound)
    return Explanation(
        iri=iri,
        label=label_of(reader.graphs("source"), iri),
        root_phrases=phrases.split(PHRASE_SEPARATOR) if phrases else [],
        evidence=[
            Evidence(source, target, float(score), why, phrase or "")
            for _, source, target, score, why, phrase in graphs.rows("results/evidence", **bound)
        ],
        mapping=next(iter(stored_mappings(reader.graphs("mappings"), iri)), None),
        rule=rule,
        reason=reason,
    )
