"""Which syntax an ontology is in. Protégé calls a file .owl in whichever syntax it saves it."""

import json
import re
from enum import Enum
from pathlib import Path

from pyoxigraph import RdfFormat

from slhcat_kg.formats.compression import format_suffix
from slhcat_kg.formats.files import open_input
from slhcat_kg.model.errors import InputError


class OwlSyntax(Enum):
    FUNCTIONAL = "OWL functional syntax"
    XML = "OWL/XML"


RDF_SUFFIXES: dict[str, RdfFormat | OwlSyntax] = {
    ".ttl": RdfFormat.TURTLE,
    ".n3": RdfFormat.TURTLE,
    ".trig": RdfFormat.TRIG,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".owl": RdfFormat.RDF_XML,
    ".rdf": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".ofn": OwlSyntax.FUNCTIONAL,
    ".owx": OwlSyntax.XML,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
_START_BYTES = 2**16
_COMMENTS = rb"(?:\s++|#[^\n]*+)*+"
_PROLOG = rb"(?s)(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*+(?:\[.*?\]\s*)?>)*+"
_OWL_STARTS = {
    # A list of names may start with "Ontology (philosophy)".
    OwlSyntax.FUNCTIONAL: _COMMENTS
    + rb"(Prefix\s*\(\s*[^\s:]*:\s*=|Ontology\s*\(\s*(<|\)|#|[A-Z]\w+\())",
    OwlSyntax.XML: _PROLOG + rb"<(\w+:)?Ontology(?![^>]*\srdf:about)[\s>]",
}
_NOT_READ = {
    "OWL's Manchester syntax": _COMMENTS + rb"(Prefix|Ontology):",
    "a web page": rb"(?i)\s*(<!DOCTYPE html|<html)",
}
_RDF_STARTS = {
    RdfFormat.RDF_XML: rb"\s*<(\?xml|!|\w+:RDF\s)",
    RdfFormat.JSON_LD: rb'\s*(\[\s*)?\{\s*["}]',
    RdfFormat.TURTLE: rb"(?i)" + _COMMENTS + rb"(@prefix|@base|prefix\s|base\s)",
}
_TRIPLE_OR_COMMENT = re.compile(rb"\s*(#|_:|<([a-z]+://|urn:)[^\s<>]*>)")


def start_of(path: Path) -> bytes:
    with open_input(path) as file:
        start = file.read(_START_BYTES)
    return start.decode(json.detect_encoding(start), "ignore").encode()


def owl_syntax_in(start: bytes) -> OwlSyntax | None:
    return next((syntax for syntax, sign in _OWL_STARTS.items() if re.match(sign, start)), None)


def syntax_of(path: Path) -> RdfFormat | OwlSyntax:
    named, start = RDF_SUFFIXES.get(format_suffix(path)), start_of(path)
    if owl := owl_syntax_in(start):
        return owl
    if named is None:
        hint = f"use one of {', '.join(RDF_SUFFIXES)}, plain or compressed"
        raise InputError("the extension names no RDF format", hint=hint, path=path)
    for name, pattern in _NOT_READ.items():
        if re.match(pattern, start):
            hint = "save the ontology as RDF/XML or Turtle"
            raise InputError(f"this is {name}, which is not read", hint=hint, path=path)
    for syntax, pattern in _RDF_STARTS.items():
        if re.match(pattern, start):
            return named if (named, syntax) == (RdfFormat.TRIG, RdfFormat.TURTLE) else syntax
    is_final = named in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS, RdfFormat.TRIG)
    return RdfFormat.TURTLE if not is_final and _TRIPLE_OR_COMMENT.match(start) else named
