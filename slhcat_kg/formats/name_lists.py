"""Taxonomies as people keep them: a name to a line, or a table with a column of names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Triple

from slhcat_kg.formats.files import format_suffix, text_lines
from slhcat_kg.formats.tables import SEPARATORS, Row, find_table
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.names import escaped
from slhcat_kg.model.vocabulary import CLASS, LABEL, SUBCLASS_OF, TYPE, term

_COLUMNS = {
    "name": "name label names labels preflabel pref_label category_name class_name",
    "id": "id iri uri identifier code category_id class_id",
    "parent": "parent_id parent parents parent_name parent_label parent_category parent_iri "
    "parent_code broader",
    "members": "members member examples example instances",
    "synonyms": "synonyms synonym altlabel alt_label alt_labels",
}
_VAGUER_NAMES = ("category", "categories", "title", "term", "class")
_BULLET = re.compile(r"[-*•]\s+")
_PREFIX = re.compile(r":?category\s*:\s*", re.IGNORECASE)
_PATH_STEP = re.compile(r"\s+>\s+")
_SEVERAL = re.compile(r"[|;\n]")
_IRI = re.compile(r"<?((?:[a-z]+://|urn:)[^<>]+)>?")
_MOST_STEPS = 100


def name_list_triples(path: Path, base: str) -> Iterator[Triple]:
    """Classes, their edges and their members. IRIs that are minted start with `base`."""
    rows = _rows(path)
    if not rows:
        raise InputError("the file holds no names", path=path)
    taxonomy = _Taxonomy(path, base)
    classes = [taxonomy.declare(row) for row in rows]
    for row, node in zip(rows, classes, strict=True):
        taxonomy.connect(row, node)
    return iter(taxonomy.triples)


def tidy(name: str) -> str:
    """
    >>> tidy(" Category:Lakes_of  Finland")
    'Lakes of Finland'
    """
    name = " ".join(name.replace("_", " ").split())
    return name[prefix.end() :] if (prefix := _PREFIX.match(name)) else name


def _rows(path: Path) -> list[Row]:
    """With the cells under the keys of `_COLUMNS`."""
    is_text = format_suffix(path) == ".txt"
    for names in (_COLUMNS["name"].split(), _VAGUER_NAMES):
        wanted = {**{key: words.split() for key, words in _COLUMNS.items()}, "name": names}

        def is_header(header: Sequence[str], names: Sequence[str] = names) -> bool:
            return any(name in header for name in names) and (len(header) > 1 or not is_text)

        if table := find_table(path, is_header, "\t" if is_text else SEPARATORS):
            columns = {
                key: next((word for word in words if word in table.header), None)
                for key, words in wanted.items()
            }
            rows = [
                row._replace(cells={key: row.cells[c] if c else "" for key, c in columns.items()})
                for row in table.rows
            ]
            return [row for row in rows if any(row.cells.values())]
    if not is_text:
        hint = "add a header row, or save a bare list of names as .txt"
        raise InputError("no header row has a column called name or label", hint=hint, path=path)
    return _lines(path)


def _lines(path: Path) -> list[Row]:
    rows: list[Row] = []
    for number, line in enumerate(text_lines(path), 1):
        name = line.strip()
        name = name[bullet.end() :] if (bullet := _BULLET.match(name)) else name
        if "\t" in name:
            hint = "add a header row with a column called name"
            raise InputError("the line has several columns", hint=hint, path=path, line=number)
        is_header = not rows and name.lower() in ("name", "label")
        if tidy(name) and not name.startswith("# ") and not is_header:
            rows.append(Row(number, dict.fromkeys(_COLUMNS, "") | {"name": name}, number, [line]))
    return rows


class _Taxonomy:
    def __init__(self, path: Path, base: str) -> None:
        self._path, self._base = path, base
        self.triples: list[Triple] = []
        self._labels: dict[NamedNode, str] = {}
        self._by_id: dict[str, NamedNode] = {}
        self._by_name: dict[str, dict[NamedNode, None]] = {}

    def declare(self, row: Row) -> NamedNode:
        """A name such as "Home > Kitchen > Knives" declares the classes on the way too."""
        steps = [tidy(step) for step in _PATH_STEP.split(row.cells["name"])]
        if not all(steps):
            raise self._fault(row, "the row has no name", "give it one, or delete the row")
        if len(steps) > _MOST_STEPS:
            raise self._fault(row, f"the path has over {_MOST_STEPS} steps")
        parent = None
        for depth, name in enumerate(steps, 1):
            whole, given = " > ".join(steps[:depth]), row.cells["id"] * (depth == len(steps))
            node = self._by_id.get(_key(whole)) if not given else None
            node = node or self._node(row, given or whole.replace(" > ", "/"))
            self._add_class(row, node, name)
            if given:
                self._by_id[_key(given)] = node
            if not given or len(steps) > 1:
                self._by_id.setdefault(_key(whole), node)
            if parent:
                self.triples.append(Triple(node, SUBCLASS_OF, parent))
            parent = node
        assert parent is not None
        return parent

    def connect(self, row: Row, node: NamedNode) -> None:
        whole = row.cells["parent"]
        is_one = _key(whole) in self._by_id or _key(whole) in self._by_name
        for name in [whole] if is_one else _values(whole):
            if (parent := self._parent(row, name)) not in (None, node):
                assert parent is not None
                self.triples.append(Triple(node, SUBCLASS_OF, parent))
        for name in _values(row.cells["synonyms"]):
            self.triples.append(Triple(node, term("skos:altLabel"), Literal(tidy(name))))
        for name in _values(row.cells["members"]):
            member = self._node(row, name, "member:")
            self.triples.append(Triple(member, TYPE, node))
            if not _IRI.fullmatch(name):
                self.triples.append(Triple(member, LABEL, Literal(tidy(name))))

    def _parent(self, row: Row, name: str) -> NamedNode | None:
        key = _key(name)
        if node := self._by_id.get(key):
            return node
        if len(namesakes := list(self._by_name.get(key, ()))) > 1:
            raise self._fault(row, f"several rows are called {name!r}", "name the parent by its id")
        if namesakes or key in ("0", "-1", "-", "null", "none", "n/a", "na", ""):
            return next(iter(namesakes), None)
        if _IRI.fullmatch(name):
            return self._node(row, name)
        if row.cells["id"] and re.fullmatch(r"\S*\d\S*", name):
            raise self._fault(row, f"the parent {name!r} is the id of no row", "add that row")
        return self.declare(row._replace(cells={"name": name, "id": ""}))

    def _add_class(self, row: Row, node: NamedNode, name: str) -> None:
        if node not in self._labels:
            self._labels[node] = name
            self._by_name.setdefault(_key(name), {})[node] = None
            self.triples += [Triple(node, TYPE, CLASS), Triple(node, LABEL, Literal(name))]
        elif _key(self._labels[node]) != _key(name):
            problem = f"an earlier row with this id is called {self._labels[node]!r}"
            raise self._fault(row, problem, "give each class an id of its own")

    def _node(self, row: Row, name: str, kind: str = "") -> NamedNode:
        given = _IRI.fullmatch(name)
        local = quote(_spelt(name).replace(" ", "_"), safe="/")
        try:
            return NamedNode(escaped(given[1]) if given else self._base + kind + local)
        except ValueError as error:
            raise self._fault(row, f"{name!r} gives no valid IRI: {error}") from error

    def _fault(self, row: Row, problem: str, hint: str = "") -> InputError:
        return InputError(problem, hint=hint, path=self._path, line=row.line)


def _values(cell: str) -> list[str]:
    return [value.strip() for value in _SEVERAL.split(cell) if value.strip()]


def _spelt(name: str) -> str:
    """A spreadsheet writes the numbers of a column with gaps as 1.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", tidy(name))


def _key(name: str) -> str:
    return _spelt(name).casefold()
