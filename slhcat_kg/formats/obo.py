"""OBO ontologies, as the triples of their standard translation into OWL."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import fastobo
from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from slhcat_kg.formats.files import text_lines
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.names import escaped, obo_iri
from slhcat_kg.model.progress import log
from slhcat_kg.model.vocabulary import CLASS, PREFIXES, SUBCLASS_OF, TYPE, term

_FRAMES_PER_BATCH = 500
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
# Provenance is not loaded, and it is where published files most often break the grammar.
_DEFINITION = re.compile(rf"def:\s*({_QUOTED})")
_SYNONYM = re.compile(
    rf"(?:(exact|narrow|broad|related)_)?synonym:\s*({_QUOTED})\s*(EXACT|NARROW|BROAD|RELATED)?"
)
_XREF = re.compile(r'xref:\s*((?:[^"{!\\]|\\.)++)')
_NOT_LOADED = re.compile(r"!|(creation_date|created_by|date|owl-axioms):")

# For each tag: the attribute of fastobo's clause, and the predicate.
_TEXTS = {
    "name": ("name", "rdfs:label"),
    "def": ("definition", "obo:IAO_0000115"),
    "comment": ("comment", "rdfs:comment"),
    "namespace": ("namespace", "oboInOwl:hasOBONamespace"),
    "alt_id": ("alt_id", "oboInOwl:hasAlternativeId"),
}
_LINKS = {
    "is_a": ("term", "rdfs:subClassOf"),
    "equivalent_to": ("term", "owl:equivalentClass"),
    "disjoint_from": ("term", "owl:disjointWith"),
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
    "subset": ("subset", "oboInOwl:inSubset"),
}
_CHARACTERISTICS = {
    "is_transitive": "owl:TransitiveProperty",
    "is_symmetric": "owl:SymmetricProperty",
    "is_functional": "owl:FunctionalProperty",
}

_Lines = list[tuple[int, str]]  # a frame's, each with its number


def obo_triples(path: Path, skipped_lines: list[int] | None = None) -> Iterator[Triple]:
    """Streams the file. A bad line is an error, unless there is a list to note it in."""
    frames = _frames(path)
    header = _parse([next(frames)], path, skipped_lines).header
    # Relations are defined at the end of a file, and used long before.
    typedefs = (lines for lines in _frames(path, "[Typedef]") if lines)
    translator = _Translator(header, _parse(list(typedefs), path, []), path)
    yield from translator.header()
    terms = instances = 0
    while batch := list(islice(frames, _FRAMES_PER_BATCH)):
        kept = [lines for lines in batch if lines[0][1] != "[Instance]"]
        terms, instances = terms + len(kept), instances + len(batch) - len(kept)
        for frame in _parse(kept, path, skipped_lines):
            yield from translator.frame(frame)
    if not terms:
        raise InputError("the file has no [Term] frames", hint="is it an OBO file?", path=path)
    if instances:
        log.warning("%s: [Instance] frames are not read (%d)", path.name, instances)


def _frames(path: Path, only: str = "") -> Iterator[_Lines]:
    """The header comes first, even if it is empty. Frames of other kinds than `only` are empty."""
    lines: _Lines = []
    is_wanted = not only
    for number, raw in enumerate(text_lines(path), 1):
        line = raw.strip()
        if line.startswith("["):
            yield lines
            lines, is_wanted = [], line.startswith(only)
        if is_wanted and line and not _NOT_LOADED.match(line):
            lines.append((number, _without_provenance(line)))
    yield lines


def _without_provenance(line: str) -> str:
    r"""Also brings the synonyms of OBO 1.0 and 1.2 to the grammar of 1.4.

    >>> _without_provenance('exact_synonym: "a [b]" [url:x and url\\:y]')
    'synonym: "a [b]" EXACT []'
    >>> print(_without_provenance('xref: KEGG COMPOUND:C00001 "water"'))
    xref: KEGG\ COMPOUND:C00001
    """
    if found := _DEFINITION.match(line):
        return f"def: {found[1]} []"
    if found := _SYNONYM.match(line):
        return f"synonym: {found[2]} {(found[1] or found[3] or 'related').upper()} []"
    if found := _XREF.match(line):
        return "xref: " + re.sub(r"(?<!\\)([ ,\]])", r"\\\1", found[1].strip())
    return line


def _parse(frames: list[_Lines], path: Path, skipped_lines: list[int] | None) -> Any:
    try:
        return _document(line for lines in frames for _, line in lines)
    except SyntaxError:
        return _document(
            line for lines in frames for line in _good_lines(lines, path, skipped_lines)
        )


def _good_lines(lines: _Lines, path: Path, skipped_lines: list[int] | None) -> Iterator[str]:
    opening: list[str] = []
    if lines[0][1].startswith("["):
        first_id = next((pair for pair in lines if pair[1].startswith("id:")), None)
        opening = [lines[0][1], first_id[1] if first_id else ""]
        if first_id is None or not _is_valid(opening):
            problem = "malformed OBO: a frame must be [Term] or [Typedef], with a valid id"
            raise InputError(problem, path=path, line=lines[0][0])
        lines = [pair for pair in lines[1:] if pair != first_id]
    yield from opening
    for number, line in lines:
        if _is_valid([*opening, line]):
            yield line
        elif skipped_lines is None:
            hint = "mend the line, or pass --skip-bad-lines to go on without it"
            raise InputError(f"malformed OBO: {line[:80]}", hint=hint, path=path, line=number)
        else:
            skipped_lines.append(number)


def _document(lines: Iterable[str]) -> Any:
    return fastobo.load(io.BytesIO("".join(f"{line}\n" for line in lines).encode()), threads=1)


def _is_valid(lines: Iterable[str]) -> bool:
    try:
        _document(lines)
    except SyntaxError:
        return False
    return True


@lru_cache(maxsize=2**16)
def _named_node(iri: str) -> NamedNode:
    return NamedNode(escaped(iri))


class _Translator:
    def __init__(self, header: Any, typedefs: Any, path: Path) -> None:
        self._path = path
        self._header = [(clause.raw_tag(), clause.raw_value().strip()) for clause in header]
        self._name = dict(self._header).get("ontology", "").removesuffix(".obo") or "ontology"
        self._spaces = {prefix: PREFIXES[prefix] for prefix in ("owl", "rdf", "rdfs", "xsd")}
        self._spaces |= {str(c.prefix): str(c.url) for c in header if c.raw_tag() == "idspace"}
        self._shorthands = {
            str(frame.id): clause.xref.id
            for frame in typedefs
            for clause in frame
            if clause.raw_tag() == "xref"
            and isinstance(frame.id, fastobo.id.UnprefixedIdent)
            and str(clause.xref.id).startswith(("BFO:", "RO:"))
        }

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

    def frame(self, frame: Any) -> Iterator[Triple]:
        subject = self._iri(frame.id)
        is_term = isinstance(frame, fastobo.term.TermFrame)
        links = _LINKS if is_term else _TYPEDEF_LINKS
        kind = CLASS if is_term else term("owl:ObjectProperty")
        operands = defaultdict(list)
        for clause in frame:
            tag = clause.raw_tag()
            if tag in links:
                attribute, predicate = links[tag]
                yield Triple(subject, term(predicate), self._iri(getattr(clause, attribute)))
            elif tag in ("relationship", "intersection_of", "union_of") and is_term:
                value: NamedNode | BlankNode = self._iri(clause.term)
                if (relation := getattr(clause, "typedef", None)) is not None:
                    filler, value = value, BlankNode()
                    yield Triple(value, TYPE, term("owl:Restriction"))
                    yield Triple(value, term("owl:onProperty"), self._iri(relation))
                    yield Triple(value, term("owl:someValuesFrom"), filler)
                if tag == "relationship":
                    yield Triple(subject, SUBCLASS_OF, value)
                else:
                    operands[tag.replace("_of", "Of")].append(value)
            elif tag == "is_metadata_tag" and clause.metadata_tag:
                kind = term("owl:AnnotationProperty")
            elif annotation := self._annotation(tag, clause):
                yield Triple(subject, *annotation)
        yield Triple(subject, TYPE, kind)
        for operator, values in operands.items():
            expression = BlankNode()
            cells: list[Any] = [*(BlankNode() for _ in values), term("rdf:nil")]
            yield Triple(subject, term("owl:equivalentClass"), expression)
            yield Triple(expression, TYPE, CLASS)
            yield Triple(expression, term(f"owl:{operator}"), cells[0])
            for cell, operand, rest in zip(cells, values, cells[1:], strict=False):
                yield Triple(cell, term("rdf:first"), operand)
                yield Triple(cell, term("rdf:rest"), rest)

    def _annotation(self, tag: str, clause: Any) -> tuple[NamedNode, NamedNode | Literal] | None:
        if tag in _TEXTS:
            attribute, predicate = _TEXTS[tag]
            return term(predicate), Literal(str(getattr(clause, attribute)).strip())
        if tag == "synonym":
            predicate = f"oboInOwl:has{clause.synonym.scope.title()}Synonym"
            return term(predicate), Literal(clause.synonym.desc)
        if tag == "xref":
            return term("oboInOwl:hasDbXref"), Literal(re.sub(r"\\(.)", r"\1", str(clause.xref.id)))
        if tag == "is_obsolete" and clause.obsolete:
            return term("owl:deprecated"), Literal(True)
        if tag in _CHARACTERISTICS and clause.raw_value() == "true":
            return TYPE, term(_CHARACTERISTICS[tag])
        if tag == "property_value":
            pair = clause.property_value
            value = Literal(pair.value) if isinstance(pair.value, str) else self._iri(pair.value)
            return self._iri(pair.relation), value
        return None

    def _iri(self, identifier: Any) -> NamedNode:
        if isinstance(identifier, fastobo.id.UnprefixedIdent):
            if known := self._shorthands.get(str(identifier)):
                return self._iri(known)
            return self._node(f"{PREFIXES['obo']}{self._name}#{identifier.unescaped}")
        if isinstance(identifier, fastobo.id.Url):
            return self._node(str(identifier))
        if space := self._spaces.get(identifier.prefix):
            return self._node(space + identifier.local)
        return self._node(obo_iri(f"{identifier.prefix}:{identifier.local}"))

    def _node(self, iri: str) -> NamedNode:
        try:
            return _named_node(iri)
        except ValueError as error:
            raise InputError(f"{iri!r} is not a valid IRI: {error}", path=self._path) from error
