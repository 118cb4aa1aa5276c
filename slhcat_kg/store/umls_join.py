"""From the codes of UMLS to the IRIs of an ontology."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from urllib.parse import quote

from pyoxigraph import NamedNode

from slhcat_kg.formats.umls import UmlsSource
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.names import search_key
from slhcat_kg.model.ontology import Ontology

PLACEHOLDER = "{code}"


def by_template(name: str, template: str, is_known: Callable[[str], bool] | None) -> UmlsSource:
    try:
        NamedNode(template.replace(PLACEHOLDER, "1"))
    except ValueError as error:
        hint = f"write it as http://example.org/{name}_{PLACEHOLDER}"
        raise InputError(f"the template for {name} gives no IRI: {error}", hint=hint) from error

    def join(code: str, names: Collection[str]) -> str:
        return template.replace(PLACEHOLDER, quote(code.removeprefix(f"{name}:"), safe=":"))

    return UmlsSource(name, join, is_known)


def by_label(name: str, ontology: Ontology) -> UmlsSource:
    """A code joins the class that has most of its names. A tie joins nothing."""
    classes: dict[str, dict[str, float]] = defaultdict(dict)
    for iri, entity in ontology.items():
        for text, trust in entity.names() if not entity.is_property else ():
            classes[search_key(text)].setdefault(iri, trust / 2 if entity.obsolete else trust)

    def join(code: str, names: Collection[str]) -> str | None:
        votes: Counter[str] = Counter()
        for key in sorted(set(map(search_key, names))):
            votes.update(classes.get(key, {}))
        best = votes.most_common(2)
        return best[0][0] if best and (len(best) == 1 or best[0][1] > best[1][1] + 1e-9) else None

    return UmlsSource(name, join)
