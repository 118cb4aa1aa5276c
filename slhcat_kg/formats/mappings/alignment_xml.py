"""The Alignment format of the OAEI. Published files are seldom valid RDF, so it is read as XML."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any
from xml.dom import minidom
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from pyoxigraph import NamedNode, RdfFormat

from slhcat_kg.formats.display import printable
from slhcat_kg.formats.files import MAX_NESTING, as_stream
from slhcat_kg.formats.mappings.sssom_slots import FIELDS, xml_name
from slhcat_kg.formats.ontologies.rdf_streams import chunks_of
from slhcat_kg.model.errors import SKIP_HINT, InputError
from slhcat_kg.model.iris import escaped
from slhcat_kg.model.mapping import PROVENANCE, Edit, Mapping, MappingSet, Scope, Statement
from slhcat_kg.model.progress import report_skipped
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.vocabulary import PREFIXES, iri_of

_IDS = "about", "ID", "nodeID", "cid"
NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
_PREDICATES = {
    "=": iri_of("owl:equivalentClass"),
    "<": iri_of("rdfs:subClassOf"),
    ">": iri_of("sssom:superClassOf"),
    "%": iri_of("owl:disjointWith"),
    "?": iri_of("slhcat:undecidedMatch"),
    "instanceof": iri_of("rdf:type"),
}
_OTHER_SPELLINGS = {"equivalence": "=", "subsumedby": "<", "subsumes": ">", "<=": "<", ">=": ">"}
_EDOAL_PROPERTIES = {"Relation": "owl:ObjectProperty", "Property": "owl:DatatypeProperty"}
_SIGNS = {Scope.EQUAL: "=", Scope.NARROWER: "<", Scope.BROADER: ">"}
_EXACT_SIGNS = {iri: sign for sign, iri in _PREDICATES.items() if len(sign) == 1} | {
    iri_of("skos:closeMatch"): iri_of("skos:closeMatch")  # "=" would claim more
}


def is_alignment(path: Path) -> bool:
    start = b""
    for chunk in chunks_of(path, RdfFormat.RDF_XML):
        if len(start := start + chunk) > 2**14:
            break
    return NAMESPACE.encode() in start and bool(re.search(rb"<(\w+:)?Alignment[\s>]", start))


def read_alignment(path: Path, reading: Reading) -> MappingSet:
    mappings, skipped = [], []
    for number, cell in enumerate(_cells(path), 1):
        try:
            mapping = _mapping(cell, number)
            mappings.append(_with_notes(mapping, cell) if reading.all_slots else mapping)
        except ValueError as error:
            if not reading.skip_bad_lines:
                hint = SKIP_HINT.format("cell")
                raise InputError(f"cell {number}: {error}", hint=hint, path=path) from error
            skipped.append(number)
    report_skipped(path.name, skipped, "cell")
    return MappingSet(mappings, path=path)


def write_alignment(file: IO[bytes], mappings: Sequence[Mapping], annotated: bool = False) -> None:
    """The format has no negation, so negated mappings are left out.

    If they are `annotated`, cells have their labels and other slots too.
    """
    file.write(
        f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF xmlns="{NAMESPACE}"\n'
        f'  xmlns:rdf="{PREFIXES["rdf"]}">\n<Alignment>\n'
        "<xml>yes</xml>\n<level>0</level>\n<type>**</type>\n".encode()
    )
    for mapping in mappings:
        if mapping.negated:
            continue
        cell = SubElement(entry := Element("map"), "Cell")
        SubElement(cell, "entity1", {"rdf:resource": mapping.subject})
        SubElement(cell, "entity2", {"rdf:resource": mapping.object})
        SubElement(cell, "relation").text = _sign(mapping)
        measure = SubElement(cell, "measure", {"rdf:datatype": iri_of("xsd:float")})
        measure.text = repr(1.0 if mapping.confidence is None else mapping.confidence)
        labels = {"subject_label": mapping.subject_label, "object_label": mapping.object_label}
        for slot, text in (labels | _notes(mapping)).items() if annotated else ():
            if text:
                note = SubElement(
                    cell, f"sssom:{xml_name(slot)}", {"xmlns:sssom": PREFIXES["sssom"]}
                )
                note.text = printable(text)
        ElementTree.indent(entry)
        file.write(f"{ElementTree.tostring(entry, 'unicode')}\n".encode())
    file.write(b"</Alignment>\n</rdf:RDF>\n")


def patch_alignment(file: IO[bytes], original: MappingSet, edits: Sequence[Edit]) -> None:
    assert original.path is not None
    document = minidom.parse(as_stream(chunks_of(original.path, RdfFormat.RDF_XML)))
    cells = document.getElementsByTagNameNS("*", "Cell")
    edited = {edit.old.place for edit in edits}
    present = {m.statement for m in original.rows if m.place not in edited}
    for edit in edits:
        cell = cells[edit.old.place - 1]
        parent = cell.parentNode
        holder = (
            parent if isinstance(parent, minidom.Element) and parent.localName == "map" else cell
        )
        assert holder.parentNode is not None
        for new in edit.replacements:
            if new.statement not in present:
                present.add(new.statement)
                copy: Any = holder.cloneNode(deep=True)
                holder.parentNode.insertBefore(copy, holder)
                copied = copy if holder is cell else copy.getElementsByTagNameNS("*", "Cell")[0]
                _restate(document, copied, edit.old, new)
                if new is not edit.new:  # the cell's own IRI names one cell
                    for name in [a.name for a in copied.attributes.values() if a.localName in _IDS]:
                        copied.removeAttribute(name)
        holder.parentNode.removeChild(holder)
    file.write(document.toxml("utf-8"))


def _restate(document: minidom.Document, cell: minidom.Element, old: Mapping, new: Mapping) -> None:
    _restate_provenance(document, cell, new)
    if new.predicate != old.predicate:
        for relation in cell.getElementsByTagNameNS("*", "relation"):
            relation.parentNode.removeChild(relation)  # type: ignore[union-attr]
        relation = cell.appendChild(document.createElement(cell.tagName[:-4] + "relation"))
        relation.appendChild(document.createTextNode(_sign(new)))
    for name, iri in ("entity1", new.subject), ("entity2", new.object):
        [entity, *_] = cell.getElementsByTagNameNS("*", name)
        for element in (entity, *entity.getElementsByTagName("*")):
            for attribute in list(element.attributes.values()):
                if attribute.localName in ("resource", "about"):
                    attribute.value = iri


def _restate_provenance(document: minidom.Document, cell: minidom.Element, new: Mapping) -> None:
    """The format lets a cell have elements of other vocabularies. It requires the measure."""
    for child in list(cell.childNodes):
        if child.localName in PROVENANCE or child.localName in new.slots:
            cell.removeChild(child)
    for slot, text in _notes(new).items():
        element = cell.appendChild(document.createElement(f"sssom:{slot}"))
        element.setAttribute("xmlns:sssom", PREFIXES["sssom"])
        element.appendChild(document.createTextNode(printable(text)))


def _notes(mapping: Mapping) -> dict[str, str]:
    justification = mapping.justification or ""
    return {"mapping_justification": justification, **mapping.slots, "comment": mapping.comment}


def _with_notes(mapping: Mapping, cell: Element) -> Mapping:
    """Those of other vocabularies, by their local names."""
    others = (child for child in cell if not child.tag.startswith("{" + NAMESPACE))
    notes = {_local(child.tag): text for child in others if (text := (child.text or "").strip())}
    justification = notes.get("mapping_justification", "")
    return replace(
        mapping,
        justification=escaped(justification) if "://" in justification else None,
        subject_label=notes.get("subject_label", ""),
        object_label=notes.get("object_label", ""),
        comment=notes.get("comment", ""),
        slots={k: text for k, text in notes.items() if k not in (*FIELDS, "relation", "measure")},
    )


def _sign(mapping: Mapping) -> str:
    return _EXACT_SIGNS.get(mapping.predicate) or _SIGNS.get(mapping.scope, mapping.predicate)


def _cells(path: Path) -> Iterator[Element]:
    depth = 0
    stream = as_stream(chunks_of(path, RdfFormat.RDF_XML))
    try:
        for event, element in ElementTree.iterparse(stream, ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > MAX_NESTING:
                raise InputError(f"elements are nested over {MAX_NESTING} deep", path=path)
            if event == "end" and _local(element.tag) == "Cell":
                yield element
                element.clear()
    except ElementTree.ParseError as error:
        raise InputError(f"malformed XML: {error}", path=path) from error


def _mapping(cell: Element, number: int) -> Mapping:
    parts = {_local(child.tag): child for child in cell}
    subject, value = (_entity(parts.get(name), name) for name in ("entity1", "entity2"))
    sign = (parts["relation"].text or "").strip() if "relation" in parts else "="
    key = sign.lower()
    predicate = _PREDICATES.get(_OTHER_SPELLINGS.get(key, key))
    if predicate is None and "://" not in sign:
        raise ValueError(f"the relation {sign!r} is none of {' '.join(_PREDICATES)}")
    confidence = None
    if "measure" in parts and (text := (parts["measure"].text or "").strip()):
        if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?", text):
            raise ValueError(f"the measure {text!r} is no number")
        confidence = min(
            max(float(text.replace(",", ".")), 0.0), 1.0
        )  # some systems give a little over 1
    iris = [NamedNode(escaped(iri)).value for iri in (subject, predicate or sign, value)]
    spelling = Statement(subject, sign, value)
    mapping = Mapping(iris[0], iris[1], iris[2], confidence, spelling=spelling, place=number)
    kinds = [_local(child.tag) for name in ("entity1", "entity2") for child in parts[name]]
    if kinds == ["Instance", "Instance"] and mapping.is_equivalence:
        return replace(mapping, predicate=iri_of("owl:sameAs"))
    types = tuple(iri_of(_EDOAL_PROPERTIES[kind]) for kind in kinds if kind in _EDOAL_PROPERTIES)
    return mapping.between_properties(types) if len(types) == 2 else mapping


def _entity(element: Element | None, name: str) -> str:
    """Named in an attribute or, in EDOAL, in that of the only child."""
    holders = [] if element is None else [element, *element][: 2 if len(element) == 1 else 1]
    for holder in holders:
        for attribute, value in holder.items():
            if _local(attribute) in ("resource", "about"):
                return value.strip()
    raise ValueError(f"{name} is missing, or an expression and not a named entity")


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]
