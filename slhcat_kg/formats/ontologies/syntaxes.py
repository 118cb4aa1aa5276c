"""Which RDF syntax a file is in. Protégé calls a file .owl in whichever syntax it saves it."""

import codecs
import re
from pathlib import Path

from pyoxigraph import RdfFormat

from slhcat_kg.formats.files import format_suffix, open_input
from slhcat_kg.model.errors import InputError

RDF_SUFFIXES = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".owl": RdfFormat.RDF_XML,
    ".rdf": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
_COMMENTS = rb"(?:\s++|#[^\n]*+)*+"
_NOT_RDF = {
    "OWL's functional syntax": _COMMENTS + rb"(Prefix|Ontology)\s*\(",
    "OWL's Manchester syntax": _COMMENTS + rb"(Prefix|Ontology):",
    "OWL/XML": rb"(?s)\s*(<[?!].*?)?<Ontology\s[^>]*ontologyIRI|\s*(<\?[^>]*>\s*)?<Ontology\s",
    "a web page": rb"(?i)\s*(<!DOCTYPE html|<html)",
}
_STARTS = {
    RdfFormat.RDF_XML: rb"\s*<(\?xml|!|\w+:RDF\s)",
    RdfFormat.JSON_LD: rb"\s*(\[\s*)?\{",
    RdfFormat.TURTLE: rb"(?i)" + _COMMENTS + rb"(@prefix|@base|prefix\s|base\s)",
}
_TRIPLE_OR_COMMENT = re.compile(rb"\s*(#|_:|<([a-z]+://|urn:)[^\s<>]*>)")


def syntax_of(path: Path) -> RdfFormat:
    named = RDF_SUFFIXES.get(format_suffix(path))
    if named is None:
        hint = f"use one of {', '.join(RDF_SUFFIXES)}, plain or followed by .gz, .bz2 or .xz"
        raise InputError("the extension names no RDF format", hint=hint, path=path)
    with open_input(path) as file:
        start = file.read(2**14).removeprefix(codecs.BOM_UTF8)
    for name, pattern in _NOT_RDF.items():
        if re.match(pattern, start):
            hint = "save the ontology as RDF/XML or Turtle"
            raise InputError(f"this is {name}, which is not read", hint=hint, path=path)
    for syntax, pattern in _STARTS.items():
        if re.match(pattern, start):
            return syntax
    is_turtle = named != RdfFormat.N_TRIPLES and _TRIPLE_OR_COMMENT.match(start)
    return RdfFormat.TURTLE if is_turtle else named
