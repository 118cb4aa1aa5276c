"""Reading OBO files, as the triples of their standard translation into OWL."""

import io
import re
from bisect import insort
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import fastobo
from pyoxigraph import RdfFormat, Triple, parse

from slhcat_kg.formats.files import text_lines
from slhcat_kg.formats.ontologies.obo_plain import Lines, PlainLines
from slhcat_kg.formats.ontologies.obo_translation import Translator
from slhcat_kg.formats.ontologies.owl_syntaxes import functional_as_ntriples
from slhcat_kg.formats.ontologies.rdf_writer import as_statements
from slhcat_kg.model.errors import SKIP_HINT, InputError
from slhcat_kg.model.progress import log

_FRAMES_PER_BATCH = 500
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
# Provenance is not loaded, and it is where published files most often break the grammar.
_DEFINITION = re.compile(rf"def:\s*({_QUOTED})")
_SYNONYM = re.compile(
    rf"(?:(exact|narrow|broad|related)_)?synonym:\s*({_QUOTED})\s*(EXACT|NARROW|BROAD|RELATED)?"
)
_XREF = re.compile(r'xref:\s*((?:[^"{!\\]|\\.)++)')
_TO_ESCAPE = re.compile(r"(?<!\\)[ ,\]/]")  # the slash, as fastobo allows no escapes in a URL
_NOT_LOADED = re.compile(r"!|(creation_date|created_by|date|owl-axioms):")
_QUALIFIED_AXIOM = re.compile(
    r"((?:is_a|relationship|intersection_of|union_of|equivalent_to|disjoint_from):"
    rf'(?:[^{{!\\]++|\\.)++)\{{((?:{_QUOTED}|[^"}}]++)*+)\}}\s*(?:!|$)'
)
_QUALIFIER = re.compile(rf'([^\s,="]++)\s*=\s*({_QUOTED}|[^\s,]*)')  # OBO 1.2 needs no quotes
# The qualifiers that change an axiom's meaning, each with what its value must be.
_VALUES = {
    **dict.fromkeys(("gci_relation", "gci_filler"), ("an id", fastobo.id.is_valid)),
    **dict.fromkeys(
        ("cardinality", "minCardinality", "maxCardinality"),
        ("a whole number", re.compile("[0-9]{1,9}").fullmatch),
    ),
    **dict.fromkeys(
        ("all_only", "all_some"), ("true or false", re.compile("true|false", re.I).fullmatch)
    ),
}


def obo_statements(path: Path, skipped_lines: list[int] | None = None) -> Iterator[str]:
    """Streams the file as Turtle. A bad line is an error, unless there is a list to note it in."""
    frames = _frames(path, skipped_lines)
    header = _parse([next(frames)], path, skipped_lines).header
    # Relations are defined at the end of a file, and used long before.
    typedefs = (lines for lines in _frames(path, [], "[Typedef]") if lines)
    translator = Translator(header, _parse(list(typedefs), path, []), path)
    yield from as_statements([*translator.header(), *_owl_axioms(path)])
    plain, terms, instances = PlainLines(translator), 0, 0
    while batch := list(islice(frames, _FRAMES_PER_BATCH)):
        kept = [lines for lines in batch if lines[0][1] != "[Instance]"]
        terms, instances = terms + len(kept), instances + len(batch) - len(kept)
        parts = list(map(plain.split, kept))
        yield from (statement for statement, _ in parts)
        for frame in _parse([others for _, others in parts if others], path, skipped_lines):
            yield from as_statements(translator.frame(frame))
    if not terms:
        raise InputError("the file has no [Term] frames", hint="is it an OBO file?", path=path)
    if instances:
        log.warning("%s: [Instance] frames are not read (%d)", path.name, instances)


def obo_header(path: Path) -> Iterator[Triple]:
    return Translator(_parse([next(_frames(path, []))], path, []).header, [], path).header()


def _owl_axioms(path: Path) -> Iterator[Triple]:
    """What OBO cannot say, ROBOT keeps in one line of the header, in OWL's functional syntax."""
    for line in takewhile(lambda line: not line.lstrip().startswith("["), text_lines(path)):
        tag, _, written = line.partition(":")
        if tag == "owl-axioms":
            text = re.sub(r"\\(.)", lambda sign: _ESCAPES.get(sign[1], sign[1]), written)
            try:
                quads = list(parse(functional_as_ntriples(text, path, set()), RdfFormat.N_TRIPLES))
            except (InputError, SyntaxError) as error:
                cause = getattr(error, "problem", error)
                log.warning("%s: its owl-axioms are not read: %s", path.name, cause)
            else:
                yield from (quad.triple for quad in quads)


def _frames(path: Path, skipped_lines: list[int] | None, only: str = "") -> Iterator[Lines]:
    """The header comes first, even if it is empty. Frames of other kinds than `only` are empty."""
    lines: Lines = []
    is_wanted = not only
    for number, raw in enumerate(text_lines(path), 1):
        line = raw.strip()
        if line.startswith("["):
            yield lines
            lines, is_wanted = [], line.startswith(only)
        if is_wanted and line and not _NOT_LOADED.match(line):
            try:
                lines.append((number, _without_provenance(line)))
            except ValueError as error:
                _refuse_or_skip(str(error), path, number, skipped_lines)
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
        return "xref: " + _TO_ESCAPE.sub(lambda char: "\\" + char[0], found[1].strip())
    if "{" in line and (found := _QUALIFIED_AXIOM.match(line)):
        return found[1] + _logical_qualifiers(found[2])
    return line


def _logical_qualifiers(block: str) -> str:
    """Of a repeated one the first counts, as in the OWL API.

    >>> _logical_qualifiers('source="a, all_only=true", cardinality=2')
    '{cardinality="2"}'
    """
    kept: dict[str, str] = {}
    for name, written in _QUALIFIER.findall(block):
        if name in _VALUES and name not in kept:
            kept[name] = written.strip('"')
            wanted, is_valid = _VALUES[name]
            if not is_valid(kept[name]):
                raise ValueError(f"{name} must be {wanted}, not {kept[name][:80]!r}")
    if ("gci_relation" in kept) != ("gci_filler" in kept):
        raise ValueError("a condition needs both gci_relation and gci_filler")
    return "{" + ", ".join(f'{name}="{kept[name]}"' for name in kept) + "}" if kept else ""


def _parse(frames: list[Lines], path: Path, skipped_lines: list[int] | None) -> Any:
    try:
        return _document(line for lines in frames for _, line in lines)
    except SyntaxError:
        return _document(
            line for lines in frames for line in _good_lines(lines, path, skipped_lines)
        )


def _good_lines(lines: Lines, path: Path, skipped_lines: list[int] | None) -> Iterator[str]:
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
        else:
            _refuse_or_skip(line[:80], path, number, skipped_lines)


def _refuse_or_skip(fault: str, path: Path, number: int, skipped_lines: list[int] | None) -> None:
    if skipped_lines is None:
        hint = SKIP_HINT.format("line")
        raise InputError(f"malformed OBO: {fault}", hint=hint, path=path, line=number)
    insort(skipped_lines, number)  # qualifiers are checked ahead of the grammar


def _document(lines: Iterable[str]) -> Any:
    return fastobo.load(io.BytesIO("".join(f"{line}\n" for line in lines).encode()), threads=1)


def _is_valid(lines: Iterable[str]) -> bool:
    try:
        _document(lines)
    except SyntaxError:
        return False
    return True
