"""Readable names from IRIs."""

import re
from urllib.parse import unquote

# In these namespaces a slash or a hash belongs to the name: AC/DC_album.
_WIKI_NAMESPACE = re.compile(
    r"https?://(?:[a-z-]+\.)?(?:dbpedia|caligraph|wikipedia)\.org/(?:resource|ontology|wiki)/"
    r"(?:Category:)?"
)
_NAMESPACE = re.compile(r".*[/#](?=.)|.*:(?=.)")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


def split_iri(iri: str) -> tuple[str, str]:
    """The namespace and the local name.

    >>> split_iri("http://caligraph.org/ontology/AC/DC_album")
    ('http://caligraph.org/ontology/', 'AC/DC_album')
    """
    namespace = _WIKI_NAMESPACE.match(iri) or _NAMESPACE.match(iri)
    end = namespace.end() if namespace else 0
    return iri[:end], iri[end:]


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
    is_page_title = _WIKI_NAMESPACE.match(iri) and "dbpedia.org/ontology/" not in iri
    return name.replace("_", " ") if "_" in name or is_page_title else _WORD_START.sub(" ", name)
