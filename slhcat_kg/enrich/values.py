"""A property's value as a string, of which millions are quicker to hold and compare than terms.

A resource is its IRI. A literal is a quote, its percent-encoded text, a quote, its language, a
quote and its datatype. The queries in queries/enrich/ write the same.
"""

from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode

ANY = "*"


def is_literal(value: str) -> bool:
    return value[0] == '"'


def term_of(value: str) -> NamedNode | Literal:
    """
    >>> print(term_of('"New%20York"en"'), term_of("urn:x"))
    "New York"@en <urn:x>
    """
    if not is_literal(value):
        return NamedNode(value)
    _, text, language, datatype = value.split('"')
    if language:
        return Literal(unquote(text), language=language)
    return Literal(unquote(text), datatype=NamedNode(datatype))


def text_of(literal: str) -> str:
    return unquote(literal.split('"')[1])


def datatype_of(literal: str) -> str:
    return literal.rpartition('"')[2]


def with_text(literal: str, text: str) -> str:
    """Another of the same language and datatype."""
    return '"'.join(["", quote(text, safe=""), *literal.split('"')[2:]])
