"""How pages and reports put numbers, relations and names."""

import re

from jinja2 import Environment

from slhcat_kg import __version__
from slhcat_kg.formats.display import abbreviated
from slhcat_kg.model.iris import local_name, name_from_iri
from slhcat_kg.model.mapping import SCOPES, Relation, Scope
from slhcat_kg.model.progress import counted
from slhcat_kg.model.verdicts import NO_TERM

_SIGNS = {Scope.EQUAL: "≡", Scope.NARROWER: "→", Scope.BROADER: "←"}


def install(environment: Environment) -> None:
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals |= {"version": __version__, "class_name": class_name}
    environment.filters |= {
        "number": "{:,}".format,
        "brief": lambda number: f"{number / 1000:.0f}k" if number >= 10_000 else f"{number:,}",
        "score": "{:.2f}".format,
        "counted": counted,
        "share": share,
        "curie": abbreviated,
        "words": name_from_iri,
        "sign": sign,
        "sentence": lambda text: text[:1].upper() + text[1:],
    }


def sign(predicate: str) -> str:
    if predicate == Relation.CLOSE:
        return "≈"
    return _SIGNS.get(SCOPES.get(predicate, Scope.RELATED), "~")


def class_name(iri: str, label: str) -> str:
    """DBpedia's classes are known by their local names, and OBO's by their labels.

    >>> class_name("x:SoccerPlayer", "soccer player"), class_name("x:DOID_4", "disease")
    ('SoccerPlayer', 'disease')
    """
    if iri == NO_TERM:
        return "no class"
    name = local_name(iri)
    return name if re.fullmatch(r"[A-Z][A-Za-z]+", name) else label


def share(part: int, whole: int) -> str:
    """Neither none nor all is claimed by rounding.

    >>> [share(part, 1000) for part in (0, 1, 500, 999, 1000)]
    ['0%', '<1%', '50%', '>99%', '100%']
    """
    percent = round(100 * part / whole) if whole else 0
    if 0 < part < whole and percent in (0, 100):
        return "<1%" if percent == 0 else ">99%"
    return f"{percent}%"
