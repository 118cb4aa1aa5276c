"""The local files that an ontology imports, by the catalog that Protégé keeps beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

from pyoxigraph import NamedNode, Triple

from slhcat_kg.formats.files import MAX_TEXT_BYTES, once_per_state, read_chunks
from slhcat_kg.formats.kinds import FileKind, kind_of
from slhcat_kg.formats.ontologies.obo import obo_header
from slhcat_kg.formats.ontologies.rdf_reader import read_rdf
from slhcat_kg.formats.xml_streams import Copier
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.vocabulary import term

CATALOG = "catalog-v001.xml"
_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_MENTION = re.compile(rb"mport(?:s\b|\s*[(>:])|\x00")  # UTF-16 is not searched, but parsed


def with_imports(paths: Sequence[Path]) -> list[Path]:
    """These files, and then the others that they import."""
    imported = {file.resolve(): file for path in paths for file in local_imports(path).values()}
    named = {path.resolve() for path in paths}
    return [*paths, *(file for place, file in imported.items() if place not in named)]


def local_imports(path: Path) -> dict[str, Path]:
    """By IRI, with those that they import in turn. An IRI without a local file is left out."""
    found: dict[str, Path] = {}
    catalog_path = path.resolve().with_name(CATALOG)
    if not catalog_path.is_file() or not (pending := [*_imported_by(path)]):
        return found
    catalog, seen = _Catalog.read(catalog_path), {path.resolve()}
    for iri in pending:
        if iri not in found and (file := catalog.file_for(iri)):
            found[iri] = file
            pending += [] if file.resolve() in seen else _imported_by(file)
            seen.add(file.resolve())
    return found


@once_per_state
def _imported_by(path: Path) -> list[str]:
    def listed(triples: Iterator[Triple]) -> list[str]:
        imports = term("owl:imports")
        values = (triple.object for triple in triples if triple.predicate == imports)
        return sorted(value.value for value in values if isinstance(value, NamedNode))

    kind = kind_of(path)
    if kind is FileKind.OBO:
        return listed(obo_header(path))
    if kind is FileKind.RDF and _mentions_imports(path):
        return read_rdf(path, listed, skip_bad_lines=True)[0]
    return []


def _mentions_imports(path: Path) -> bool:
    """A search is far quicker than parsing a dump."""
    end = b""
    for chunk in read_chunks(path):
        if _MENTION.search(end + chunk):
            return True
        end = chunk[-16:]
    return False


@dataclass(frozen=True)
class _Catalog:
    addresses: dict[str, str]
    rewrites: dict[str, str]  # of the start of an IRI

    @classmethod
    def read(cls, path: Path) -> "_Catalog":
        """Of two entries for one name the first counts."""
        catalog = cls({}, {})
        try:
            root = ElementTree.XML(b"".join(Copier(path).copy(read_chunks(path, MAX_TEXT_BYTES))))
            pending = [(root, path.as_uri())]
            while pending:
                entry, base = pending.pop()
                base = urljoin(base, entry.get(_BASE, ""))
                if (name := entry.get("name")) and (address := entry.get("uri")):
                    catalog.addresses.setdefault(name, urljoin(base, address))
                elif start := entry.get("uriStartString"):
                    catalog.rewrites.setdefault(start, urljoin(base, entry.get("rewritePrefix")))
                pending += [(child, base) for child in reversed(entry)]
        except (ElementTree.ParseError, ValueError) as error:
            raise InputError(f"malformed catalog: {error}", path=path) from error
        return catalog

    def file_for(self, iri: str) -> Path | None:
        address = self.addresses.get(iri, "")
        if not address and (start := max(filter(iri.startswith, self.rewrites), default="")):
            address = self.rewrites[start] + iri.removeprefix(start)
        scheme, host, name, *_ = urlsplit(address)
        is_local = scheme == "file" and not host and not name.startswith("//")
        return Path(url2pathname(name)) if is_local and Path(url2pathname(name)).is_file() else None
