"""From OBO's frames to OWL's triples, by section 5 of the OBO 1.4 specification."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import fastobo
from pyoxigraph import Literal, NamedNode, Triple

from slhcat_kg.formats.ontologies.obo_expressions import Class, combination, restriction
from slhcat_kg.formats.ontologies.owl_syntaxes import STANDARD_PREFIXES
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import escaped, obo_iri
from slhcat_kg.model.vocabulary import CLASS, PREFIXES, SUBCLASS_OF, TYPE, term

_ESCAPE = re.compile(r"\\(.)")
# For each tag: the attribute of fastobo's clause, and the predicate.
TEXTS = {
    "name": ("name", "rdfs:label"),
    "def": ("definition", "obo:IAO_0000115"),
    "comment": ("comment", "rdfs:comment"),
    "namespace": ("namespace", "oboInOwl:hasOBONamespace"),
    "alt_id": ("alt_id", "oboInOwl:hasAlternativeId"),
}
LINKS = {
    "replaced_by": ("term", "obo:IAO_0100001"),
    "consider": ("term", "oboInOwl:consider"),
    "subset": ("subset", "oboInOwl:inSubset"),
}
_TYPEDEF_LINKS = {
    "is_a": ("typedef", "rdfs:subPropertyOf"),
    "equivalent_to": ("typedef", "owl:equivalentProperty"),
    "inverse_of": ("typedef", "owl:inverseOf"),
    "domain": ("domain", "rdfs:domain"),
    "range": ("range", "rdfs:range"),
    "replaced_by": ("typedef", "obo:IAO_0100001"),
    "consider": ("typedef", "oboInOwl:consider"),
    "subset": ("subset", "oboInOwl:inSubset"),
}
_CHARACTERISTICS = {
    "is_transitive": "owl:TransitiveProperty",
    "is_symmetric": "owl:SymmetricProperty",
    "is_functional": "owl:FunctionalProperty",
}

_CLASS_AXIOMS = {
    "is_a": "rdfs:subClassOf",
    "relationship": "rdfs:subClassOf",
    "equivalent_to": "owl:equivalentClass",
    "disjoint_from": "owl:disjointWith",
}
_OPERATORS = {"intersection_of": "owl:intersectionOf", "union_of": "owl:unionOf"}


@lru_cache(maxsize=2**16)
def _named_node(iri: str) -> NamedNode:
    return NamedNode(escaped(iri))


def _qualifiers(clause: Any) -> dict[str, str]:
    found = clause.qualifiers
    return {str(qualifier.key): qualifier.value for qualifier in found} if found else {}


class Translator:
    def __init__(self, header: Any, typedefs: Any, path: Path) -> None:
        self._path = path
        self._header = [(clause.raw_tag(), clause.raw_value().strip()) for clause in header]
        self._name = dict(self._header).get("ontology", "").removesuffix(".obo") or "ontology"
        self._spaces = dict(STANDARD_PREFIXES)
        self._spaces |= {str(c.prefix): str(c.url) for c in header if c.raw_tag() == "idspace"}
        self._shorthands = {
            str(frame.id): clause.xref.id
            for frame in typedefs
            for clause in frame
            if clause.raw_tag() == "xref"
            and isinstance(frame.id, fastobo.id.UnprefixedIdent)
            and str(clause.xref.id).startswith(("BFO:", "RO:"))
        }
        self._metadata_tags = self._relations_with("is_metadata_tag", typedefs)
        self._class_level = self._relations_with("is_class_level", typedefs)

    def header(self) -> Iterator[Triple]:
        is_url = "://" in self._name
        ontology = self._node(self._name if is_url else f"{PREFIXES['obo']}{self._name}.owl")
        yield Triple(ontology, TYPE, term("owl:Ontology"))
        for tag, value in self._header:
            if tag == "data-version":
                yield Triple(ontology, term("owl:versionInfo"), Literal(value))
            elif tag == "import":
                address = value if "://" in value else PREFIXES["obo"] + value
                yield Triple(ontology, term("owl:imports"), self._node(address))

    def frame(self, frame: Any) -> list[Triple]:
        subject = self.iri(frame.id)
        is_term = isinstance(frame, fastobo.term.TermFrame)
        links = LINKS if is_term else _TYPEDEF_LINKS
        kind = "owl:AnnotationProperty" if subject in self._metadata_tags else "owl:ObjectProperty"
        triples = [Triple(subject, TYPE, CLASS if is_term else term(kind))]
        definitions = defaultdict(list)
        for clause in frame:
            tag = clause.raw_tag()
            if tag in links:
                attribute, predicate = links[tag]
                value = self.iri(getattr(clause, attribute))
                triples.append(Triple(subject, term(predicate), value))
            elif is_term and tag in _OPERATORS:
                definitions[_OPERATORS[tag]].append(clause)
            elif is_term and tag in _CLASS_AXIOMS:
                if (named := self._class_of(subject, clause, triples)) is not None:
                    bearer = self._bearer(subject, [clause], triples)
                    triples.append(Triple(bearer, term(_CLASS_AXIOMS[tag]), named))
            elif annotation := self._annotation(tag, clause):
                triples.append(Triple(subject, *annotation))
        for operator, clauses in definitions.items():
            self._define(subject, operator, clauses, triples)
        return triples

    def _define(
        self, subject: NamedNode, operator: str, clauses: list[Any], triples: list[Triple]
    ) -> None:
        operands = [self._class_of(subject, clause, triples) for clause in clauses]
        known = [operand for operand in operands if operand is not None]
        if len(known) == len(operands):
            whole = combination(operator, known, triples)
            bearer = self._bearer(subject, clauses, triples)
            triples.append(Triple(bearer, term("owl:equivalentClass"), whole))
        else:  # without its metadata tag, what is left of a definition is only necessary
            for operand in known:
                bearer = self._bearer(subject, clauses, triples)
                triples.append(Triple(bearer, SUBCLASS_OF, operand))

    def _class_of(self, subject: NamedNode, clause: Any, triples: list[Triple]) -> Class | None:
        """What a clause names or describes. A metadata tag only annotates the subject."""
        value = self.iri(clause.term)
        if (typedef := getattr(clause, "typedef", None)) is None:
            return value
        relation = self.iri(typedef)
        if relation in self._metadata_tags:
            triples.append(Triple(subject, relation, value))
            return None
        is_class_level = relation in self._class_level
        return restriction(relation, value, _qualifiers(clause), is_class_level, triples)

    def _bearer(self, subject: NamedNode, clauses: list[Any], triples: list[Triple]) -> Class:
        """The term, or with `gci_` qualifiers only those of its members that meet the condition."""
        conditions = {
            tuple(self.iri(fastobo.id.parse(found[key])) for key in ("gci_relation", "gci_filler"))
            for clause in clauses
            if "gci_relation" in (found := _qualifiers(clause))
        }
        if not conditions:
            return subject
        parts = [restriction(on, filler, {}, False, triples) for on, filler in conditions]
        return combination("owl:intersectionOf", [subject, *parts], triples)

    def _relations_with(self, tag: str, typedefs: Any) -> set[NamedNode]:
        return {
            self.iri(frame.id)
            for frame in typedefs
            for clause in frame
            if clause.raw_tag() == tag and clause.raw_value() == "true"
        }

    def _annotation(self, tag: str, clause: Any) -> tuple[NamedNode, NamedNode | Literal] | None:
        if tag in TEXTS:
            attribute, predicate = TEXTS[tag]
            return term(predicate), Literal(str(getattr(clause, attribute)).strip())
        if tag == "synonym":
            predicate = f"oboInOwl:has{clause.synonym.scope.title()}Synonym"
            return term(predicate), Literal(clause.synonym.desc)
        if tag == "xref":
            return term("oboInOwl:hasDbXref"), Literal(
                _ESCAPE.sub(itemgetter(1), str(clause.xref.id))
            )
        if tag == "is_obsolete" and clause.obsolete:
            return term("owl:deprecated"), Literal(True)
        if tag in _CHARACTERISTICS and clause.raw_value() == "true":
            return TYPE, term(_CHARACTERISTICS[tag])
        if tag == "property_value":
            pair = clause.property_value
            value = Literal(pair.value) if isinstance(pair.value, str) else self.iri(pair.value)
            return self.iri(pair.relation), value
        if tag == "relationship" and self.iri(clause.typedef) in self._metadata_tags:
            return self.iri(clause.typedef), self.iri(clause.target)  # of a [Typedef]
        return None

    def iri(self, identifier: Any) -> NamedNode:
        if isinstance(identifier, fastobo.id.PrefixedIdent):
            prefix, local = identifier.prefix, identifier.local
            space = self._spaces.get(prefix)
            return self._node(space + local if space else obo_iri(f"{prefix}:{local}"))
        if isinstance(identifier, fastobo.id.Url):
            return self._node(str(identifier))
        if known := self._shorthands.get(str(identifier)):
            return self.iri(known)
        return self._node(f"{PREFIXES['obo']}{self._name}#{identifier.unescaped}")

    def _node(self, iri: str) -> NamedNode:
        try:
            return _named_node(iri)
        except ValueError as error:
            raise InputError(f"{iri!r} is not a valid IRI: {error}", path=self._path) from error
