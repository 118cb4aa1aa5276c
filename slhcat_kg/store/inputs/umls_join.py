"""From the codes of UMLS to the IRIs of an ontology."""

import difflib
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from urllib.parse import quote

from pyoxigraph import NamedNode

from slhcat_kg.formats.mappings.umls import UmlsSource
from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import search_key
from slhcat_kg.model.vocabulary import PREFIXES

PLACEHOLDER = "{code}"


def as_published(name: str, is_known: Callable[[str], bool] | None) -> UmlsSource:
    """With the IRIs that the source has in BioPortal."""
    table = tomllib.loads((ONTOLOGIES / "umls-sources.toml").read_text("utf-8"))
    own, portal = table["own"], table["bioportal"]
    if name in own:
        return by_template(name, own[name], is_known)
    acronyms = {same: same for same in portal["same-name"]} | portal["renamed"]
    if name not in acronyms:
        alike = difflib.get_close_matches(name, [*own, *acronyms], 1)
        hint = "".join(f"did you mean {other}? Otherwise " for other in alike)
        hint += f"write --umls {name}=ONTOLOGY, or --umls {name}=http://example.org/{PLACEHOLDER}"
        raise InputError(f"the IRIs of the UMLS source {name} are not known", hint=hint)
    start = f"{portal['namespace']}{acronyms[name]}/"
    by_concept = name in portal["by-concept"]
    return UmlsSource(name, lambda code, _: start + quote(code), is_known, by_concept)


def by_template(name: str, template: str, is_known: Callable[[str], bool] | None) -> UmlsSource:
    try:
        NamedNode(template.replace(PLACEHOLDER, "1"))
    except ValueError as error:
        hint = f"write it as http://example.org/{name}_{PLACEHOLDER}"
        raise InputError(f"the template for {name} gives no IRI: {error}", hint=hint) from error

    start = template.partition(PLACEHOLDER)[0]
    last_word = re.findall(r"[A-Z]+", start.upper())[-1]

    def join(code: str, names: Collection[str]) -> str:
        prefix, colon, rest = code.partition(":")  # some codes have one, such as HP:0001945
        if colon and start == PREFIXES["obo"]:
            code = f"{prefix}_{rest}"
        elif colon and (prefix == name or last_word.startswith(prefix)):
            code = rest
        return template.replace(PLACEHOLDER, quote(code, safe=":"))

    return UmlsSource(name, join, is_known)


def by_label(name: str, ontology: Entities) -> UmlsSource:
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
