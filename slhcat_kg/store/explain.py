"""Why a class of the latest run was mapped as it was."""

from contextlib import suppress
from difflib import get_close_matches
from itertools import islice

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import search_key
from slhcat_kg.model.prediction import Prediction
from slhcat_kg.store.results import StoredPredictions, stored_predictions
from slhcat_kg.store.store import Store

_NAMES_COMPARED = 20_000  # with one that is not found; a million would take half a minute


def explain(name_or_iri: str, *, store: Store | None = None) -> list[Prediction]:
    """The prediction for each class with that IRI or name. Letter case does not matter."""
    with (store or Store()).reading() as reader, stored_predictions(reader) as stored:
        with suppress(ValueError):  # a name, then
            if found := stored.of(name_or_iri.strip("<>")):
                return [found]
        return list(filter(None, map(stored.of, _called(stored, name_or_iri))))


def _called(stored: StoredPredictions, wanted: str) -> list[str]:
    key = search_key(wanted.removeprefix("Category:"))
    if found := sorted(iri for _, iri in stored.names(key)):
        return found
    alike = (name for name, _ in stored.names() if name[:3] == key[:3])
    names = set(islice(alike, _NAMES_COMPARED))
    for other_number in (key + "s", key.removesuffix("s")):
        names.update(name for name, _ in stored.names(other_number))
    close = get_close_matches(key, names)
    hint = "did you mean " + " or ".join(map(repr, close)) + "?" if close else ""
    raise InputError(f"the latest run has no class called {wanted!r}", hint=hint)
