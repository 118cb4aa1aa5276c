"""IRIs, their parts, and readable names from them."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode

from slhcat_kg.model.vocabulary import PREFIXES

# In these namespaces a slash or a hash belongs to the name: AC/DC_album.
URL = re.compile(r"https?://[\w.-]+/[!-~]*")
_WIKI_NAMESPACE = re.compile(
    r"https?://(?:[a-z-]+\.)?(?:dbpedia|caligraph|wikipedia)\.org/(?:resource|ontology|wiki)/"
    r"(?:Category:)?"
)
_LITERAL = "urn:slhcat-kg:literal:"
_NAMESPACE = re.compile(r".*[/#](?=.)|.*:(?=.)")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")
_ILLEGAL_IN_IRI = re.compile(r'[\x00- "<>{}|\\^`\[\]]|%(?![0-9A-Fa-f]{2})')
_OBO_IRI = re.compile(re.escape(PREFIXES["obo"]) + r"([A-Za-z][A-Za-z0-9.-]*)_([^#]+)")


def escaped(iri: str) -> str:
    """With the characters that an IRI may not hold percent-encoded.

    >>> escaped("http://example.org/100% sure#a#b")
    'http://example.org/100%25%20sure#a%23b'
    """
    start, hash_sign, rest = _ILLEGAL_IN_IRI.sub(lambda bad: quote(bad[0]), iri).partition("#")
    return start + hash_sign + rest.replace("#", "%23")


def referred_to(value: object) -> str:
    """The IRI that an RDF term names. OBO ontologies often name a term in text, as DOID:4."""
    if not isinstance(value, Literal):
        return value.value if isinstance(value, NamedNode) else ""
    text = value.value.strip()
    if URL.fullmatch(text):
        return escaped(text)
    return escaped(obo_iri(text)) if re.fullmatch(r"[A-Za-z][\w.-]*[:_][ -~]+", text) else ""


def literal_iri(text: str) -> str:
    """It stands in for the text at one end of an SSSOM row."""
    return _LITERAL + quote(text, safe="")


def is_literal(iri: str) -> bool:
    return iri.startswith(_LITERAL)


def obo_iri(curie: str) -> str:
    return PREFIXES["obo"] + curie.replace(":", "_", 1)


def obo_curie(iri: str) -> str | None:
    """
    >>> obo_curie("http://purl.obolibrary.org/obo/DOID_4"), obo_curie("http://example.org/DOID_4")
    ('DOID:4', None)
    """
    found = _OBO_IRI.fullmatch(iri)
    return f"{found[1]}:{found[2]}" if found else None


def obo_prefixes(iris: Iterable[str]) -> dict[str, str]:
    """
    >>> obo_prefixes(["http://purl.obolibrary.org/obo/DOID_4", "http://example.org/HP_1"])
    {'DOID': 'http://purl.obolibrary.org/obo/DOID_'}
    """
    prefixes = {found[1] for found in map(_OBO_IRI.fullmatch, iris) if found}
    return {prefix: obo_iri(f"{prefix}:") for prefix in sorted(prefixes)}


def vocabulary_of(iri: str) -> str:
    """The namespace, except that each OBO ontology has one of its own."""
    found = _OBO_IRI.fullmatch(iri)
    return iri[: found.start(2)] if found else split_iri(iri)[0]


def split_iri(iri: str) -> tuple[str, str]:
    """The namespace and the local name.

    >>> split_iri("http://caligraph.org/ontology/AC/DC_album")
    ('http://caligraph.org/ontology/', 'AC/DC_album')
    """
    namespace = _WIKI_NAMESPACE.match(iri) or _NAMESPACE.match(iri)
    end = namespace.end() if namespace else 0
    return iri[:end], iri[end:]


def is_from_wiki(iri: str) -> bool:
    return "/Category:" in iri or bool(_WIKI_NAMESPACE.match(iri))


def local_name(iri: str) -> str:
    return split_iri(iri)[1]


def name_from_iri(iri: str) -> str:
    """The local name as words.

    >>> name_from_iri("http://example.org/#AirportInPeru")
    'Airport In Peru'
    >>> name_from_iri("http://dbpedia.org/resource/Category:PlayStation_%22games%22")
    'PlayStation "games"'
    >>> name_from_iri("http://dbpedia.org/resource/Category:YouTubers")
    'YouTubers'
    """
    name = unquote(local_name(iri))
    if is_literal(iri):
        return name
    is_page_title = _WIKI_NAMESPACE.match(iri) and "dbpedia.org/ontology/" not in iri
    return name.replace("_", " ") if "_" in name or is_page_title else _WORD_START.sub(" ", name)


def search_key(name: str) -> str:
    r"""
    >>> search_key("Cafe\u0301_Bars") == "café bars"
    True
    """
    return " ".join(unicodedata.normalize("NFC", name).replace("_", " ").casefold().split())
