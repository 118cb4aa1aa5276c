"""Why a class of the latest run was mapped as it was."""

from contextlib import suppress
from difflib import get_close_matches
from itertools import islice

from pyoxigraph import Literal

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import search_key
from slhcat_kg.model.prediction import Prediction
from slhcat_kg.store import Store
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.results import read_prediction

_NAMES_COMPARED = 20_000  # with one that is not found; a million would take half a minute


def explain(name_or_iri: str, *, store: Store | None = None) -> list[Prediction]:
    """The prediction for each class with that IRI or name. Letter case does not matter."""
    with (store or Store()).reading() as reader:
        with suppress(ValueError):  # a name, then
            if found := read_prediction(reader, name_or_iri.strip("<>")):
                return [found]
        iris = _called(reader.graphs("evidence"), name_or_iri)
        return list(filter(None, (read_prediction(reader, iri) for iri in iris)))


def _called(evidence: Graphs, wanted: str) -> list[str]:
    key = search_key(wanted.removeprefix("Category:"))
    if found := sorted(iri for _, iri in evidence.rows("results/named", name=Literal(key))):
        return found
    rows = list(islice(evidence.rows("results/named"), _NAMES_COMPARED))
    for other_number in (key + "s", key.removesuffix("s")):
        rows += evidence.rows("results/named", name=Literal(other_number))
    close = get_close_matches(key, {name for name, _ in rows if name[:3] == key[:3]})
    hint = "did you mean " + " or ".join(map(repr, close)) + "?" if close else ""
    raise InputError(f"the latest run has no class called {wanted!r}", hint=hint)
