"""A list or table of names, as classes with their edges and members."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Triple

from slhcat_kg.formats.name_rows import NameRow, read_name_rows, tidy
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.names import escaped
from slhcat_kg.model.progress import log
from slhcat_kg.model.vocabulary import CLASS, LABEL, SUBCLASS_OF, TYPE, term

_PATH_STEP = re.compile(r"\s+>\s+")
_SEVERAL = re.compile(r"[|;\n]")
_IRI = re.compile(r"<?((?:[a-z]+://|urn:)[^<>]+)>?")
_MOST_STEPS = 100


def name_list_triples(path: Path, base: str) -> Iterator[Triple]:
    """Classes, their edges and their members. IRIs that are minted start with `base`."""
    rows = read_name_rows(path)
    if not rows:
        raise InputError("the file holds no names", path=path)
    taxonomy = _Taxonomy(path, base)
    classes = [taxonomy.declare(row) for row in rows]
    for row, node in zip(rows, classes, strict=True):
        taxonomy.connect(row, node)
    if new := taxonomy.unlisted:
        log.info(
            "%s: parents without a row became classes (%d, such as %r)", path.name, len(new), new[0]
        )
    return iter(taxonomy.triples)


class _Taxonomy:
    def __init__(self, path: Path, base: str) -> None:
        self._path, self._base = path, base
        self.triples: list[Triple] = []
        self.unlisted: list[str] = []  # parents that have no row
        self._labels: dict[NamedNode, str] = {}
        self._by_id: dict[str, NamedNode] = {}
        self._by_name: dict[str, dict[NamedNode, None]] = {}

    def declare(self, row: NameRow) -> NamedNode:
        """A name such as "Home > Kitchen > Knives" declares the classes on the way too."""
        steps = [tidy(step) for step in _PATH_STEP.split(row.name)]
        if not all(steps):
            raise self._fault(row, "the row has no name", "give it one, or delete the row")
        if len(steps) > _MOST_STEPS:
            raise self._fault(row, f"the path has over {_MOST_STEPS} steps")
        parent = None
        for depth, name in enumerate(steps, 1):
            whole, given = " > ".join(steps[:depth]), row.id * (depth == len(steps))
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

    def connect(self, row: NameRow, node: NamedNode) -> None:
        whole = row.parent
        is_one = _key(whole) in self._by_id or _key(whole) in self._by_name
        for name in [whole] if is_one else _values(whole):
            if (parent := self._parent(row, name)) not in (None, node):
                assert parent is not None
                self.triples.append(Triple(node, SUBCLASS_OF, parent))
        for name in _values(row.synonyms):
            self.triples.append(Triple(node, term("skos:altLabel"), Literal(tidy(name))))
        for name in _values(row.members):
            member = self._node(row, name, "member:")
            self.triples.append(Triple(member, TYPE, node))
            if not _IRI.fullmatch(name):
                self.triples.append(Triple(member, LABEL, Literal(tidy(name))))

    def _parent(self, row: NameRow, name: str) -> NamedNode | None:
        key = _key(name)
        if node := self._by_id.get(key):
            return node
        # In a path, the last step is the parent.
        if len(namesakes := list(self._by_name.get(_PATH_STEP.split(key)[-1], ()))) > 1:
            raise self._fault(row, f"several rows are called {name!r}", "name the parent by its id")
        if namesakes or key in ("0", "-1", "-", "null", "none", "n/a", "na", ""):
            return next(iter(namesakes), None)
        if _IRI.fullmatch(name):
            return self._node(row, name)
        if row.id and re.fullmatch(r"\S*\d\S*", name):
            raise self._fault(row, f"the parent {name!r} is the id of no row", "add that row")
        self.unlisted.append(name)
        return self.declare(NameRow(row.line, name))

    def _add_class(self, row: NameRow, node: NamedNode, name: str) -> None:
        if node not in self._labels:
            self._labels[node] = name
            self._by_name.setdefault(_key(name), {})[node] = None
            self.triples += [Triple(node, TYPE, CLASS), Triple(node, LABEL, Literal(name))]
        elif _key(self._labels[node]) != _key(name):
            problem = f"an earlier row with this id is called {self._labels[node]!r}"
            raise self._fault(row, problem, "give each class an id of its own")

    def _node(self, row: NameRow, name: str, kind: str = "") -> NamedNode:
        given = _IRI.fullmatch(name)
        local = quote(_spelt(name).replace(" ", "_"), safe="/")
        try:
            return NamedNode(escaped(given[1]) if given else self._base + kind + local)
        except ValueError as error:
            raise self._fault(row, f"{name!r} gives no valid IRI: {error}") from error

    def _fault(self, row: NameRow, problem: str, hint: str = "") -> InputError:
        return InputError(problem, hint=hint, path=self._path, line=row.line)


def _values(cell: str) -> list[str]:
    return [value.strip() for value in _SEVERAL.split(cell) if value.strip()]


def _spelt(name: str) -> str:
    """A spreadsheet writes the numbers of a column with gaps as 1.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", tidy(name))


def _key(name: str) -> str:
    return _spelt(name).casefold()
