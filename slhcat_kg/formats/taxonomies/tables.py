"""The rows of a table of names, whichever columns give its tree."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, takewhile
from pathlib import Path

from slhcat_kg.formats.tables.quoting import split_line
from slhcat_kg.formats.tables.reader import Table
from slhcat_kg.formats.taxonomies.codes import (
    Parents,
    UnsureError,
    parents_by_dots,
    parents_by_prefix,
)
from slhcat_kg.formats.taxonomies.columns import columns_of, squeezed
from slhcat_kg.formats.taxonomies.outlines import outlined
from slhcat_kg.formats.taxonomies.paths import (
    as_paths,
    with_leading_ids,
    with_parent_paths,
    with_paths,
)
from slhcat_kg.formats.taxonomies.rows import (
    NO_PARENT,
    STEP,
    NameRow,
    is_path,
    key_of,
    keys_of,
    nested,
    one_step,
    placed,
    spelt,
    values_of,
    with_whole_names,
)
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log

_NO_LEVEL = frozenset({"-", "–", "—", "n/a", "#n/a", "null"})
_OTHER_ID = re.compile("(term|cat|node|concept|taxon|taxonomy|topic|unique)id|(term)?slug")
_CODES = re.compile("code|id$|number|notation|naics|isco|isic|nace")
_WORDPRESS = re.compile("termid|(term)?slug|.*nicename")


def rows_of_table(table: Table, path: Path) -> list[NameRow]:
    return _Sheet(table, path).rows()


class _Sheet:
    def __init__(self, table: Table, path: Path) -> None:
        self._table, self._path = table, path
        self._fields, self._levels = columns_of(table.header)
        self._words = list(map(squeezed, table.header))
        self._unread = set(range(len(table.header)))
        self._levels = self._levels or dict.fromkeys(self._levels_under_one_heading())

    def rows(self) -> list[NameRow]:
        fields = ("name", "id", "parent", "members", "synonyms")
        lines = (row.line for row in self._table.rows)
        rows = list(map(NameRow._make, zip(lines, *map(self._field, fields), strict=True)))
        if any(map(_WORDPRESS.fullmatch, self._words)):  # it exports "&" as "&amp;"
            rows = [
                r._replace(name=html.unescape(r.name), parent=html.unescape(r.parent)) for r in rows
            ]
        if self._levels:
            rows = self._by_levels(rows)
        elif "name" not in self._fields:
            paths = as_paths(self._field("path"), is_declared=True)
            rows = [row._replace(name=name) for row, name in zip(rows, paths, strict=True)]
            rows = with_leading_ids(self._with_other_ids(rows, r".*id"))
        elif any(row.parent for row in rows):
            rows = self._by_parents(self._unmerged(rows))
        else:
            tree = self._by_path(rows) or self._by_depth(rows) or self._by_codes(rows)
            rows = tree or self._by_outline(rows)
        unread = [
            repr(name) if (name := self._table.header[i]) else f"column {i + 1}"
            for i in sorted(self._unread)
            if self._table.header[i] or any(self._cells(i))
        ]
        if unread:
            log.warning("%s: these columns are not read: %s", self._path.name, ", ".join(unread))
        return [row for row in rows if any(row[1:])]

    def _cells(self, column: int | None) -> list[str]:
        return [
            cells[column].strip() if column is not None and column < len(cells) else ""
            for *_, cells in self._table.rows
        ]

    def _read(self, column: int | None) -> list[str]:
        self._unread -= {column}
        return self._cells(column)

    def _field(self, field: str) -> list[str]:
        return self._read(self._fields.get(field))

    def _levels_under_one_heading(self) -> list[int]:
        """A heading that was merged over the columns of a staircase names only the first."""
        if (first := self._fields.get("name")) is None:
            return []
        header = self._table.header
        others = list(takewhile(lambda i: not header[i], range(first + 1, len(header))))
        if not any(any(self._cells(i)) for i in others) or all(self._cells(first)):
            return []
        return [self._fields.pop("name"), *others]

    def _by_levels(self, rows: list[NameRow]) -> list[NameRow]:
        name = self._fields.get("name")
        levels = [level for level in self._levels if any(self._read(level))]
        columns = [self._cells(level) for level in levels]
        if name is not None and name > max(levels, default=name - 1):
            columns.append([row.name for row in rows])  # it may stand beside merged cells
        if not columns:
            return rows
        rows = [row._replace(name=one_step(row.name)) for row in rows]
        paths: list[str] = []
        for row, steps in zip(rows, self._filled(columns), strict=True):
            steps = steps[:-1] if steps[-2:] == [row.name] * 2 else steps
            if row.name and key_of(row.name) not in map(key_of, steps[-1:]):
                steps.append(row.name)
            goes_on = paths and not (steps or row.id) and (row.members or row.synonyms)
            paths.append(paths[-1] if goes_on else STEP.join(steps))
        whole = self._with_level_ids([r._replace(name=p) for r, p in zip(rows, paths, strict=True)])
        if name is None:
            return whole
        rows = [row._replace(id=new.id) for row, new in zip(rows, whole, strict=False)]
        return placed(rows, paths) + whole[len(rows) :]

    def _with_level_ids(self, rows: list[NameRow]) -> list[NameRow]:
        """With a row more for each id of a level, unless the ids start anew here and there."""
        columns = set(self._levels.values()) - {None}
        if self._fields.get("id") in columns:
            if len(columns) == 1 and _are_ids(rows):
                return rows
            rows = [row._replace(id="") for row in rows]
            self._unread.add(self._fields["id"])
        above, levels = [], []
        for level, column in self._levels.items():
            levels.append(self._cells(level))
            cells = zip(rows, self._filled(levels), self._cells(column), levels[-1], strict=True)
            above += [
                NameRow(row.line, STEP.join(steps), id_)
                for row, steps, id_, name in (cells if column is not None else ())
                if id_ and name and name.lower() not in _NO_LEVEL
            ]
        if not (above and _are_ids(above + rows)):
            return rows
        self._unread -= columns
        ids = {row.name: row.id for row in above}
        return [row._replace(id=row.id or ids.get(row.name, "")) for row in rows] + above

    def _filled(self, columns: Sequence[Sequence[str]]) -> Iterator[list[str]]:
        """Each row's steps, where a blank leading cell repeats the one above."""
        above: list[str] = []
        for row, written in zip(self._table.rows, zip(*columns, strict=True), strict=False):
            cells = ["" if cell.lower() in _NO_LEVEL else one_step(cell) for cell in written]
            if any(cells):
                blanks = next(i for i, cell in enumerate(cells) if cell)
                if blanks and not above:
                    problem = "the first level is empty, and there is no row above to repeat"
                    raise InputError(problem, hint="fill it in", path=self._path, line=row.line)
                above = cells = above[:blanks] + cells[blanks:]
            yield list(filter(None, cells))

    def _unmerged(self, rows: list[NameRow]) -> list[NameRow]:
        """Merged cells give each parent once, and give the first of them no row of its own."""
        rows = [row for row in rows if any(row[1:])]
        given = [key_of(row.parent) for row in rows if row.parent]
        if not (rows[0].parent and all(bool(row.name) != bool(row.parent) for row in rows)):
            is_each_given_once = len(rows) > len(given) == len({*given})
            if key_of(rows[0].parent) in _known(rows) or not is_each_given_once:
                return rows
            if not self._look_merged(rows):
                note = "%s: an empty parent makes a root. If the cells were merged, fill them in"
                log.warning(note, self._path.name)
                return rows
        filled = accumulate(rows, lambda above, r: r._replace(parent=r.parent or above.parent))
        return [r if r.name else r._replace(name=r.parent, parent="") for r in filled]

    def _look_merged(self, rows: Sequence[NameRow]) -> bool:
        """Unless the names are called children, a few empty parents are more likely roots."""
        name = self._fields["name"]
        if re.match("child|sub", self._words[name]):
            return True
        gaps = sum(bool(above.parent) and not row.parent for above, row in pairwise(rows))
        is_usual = gaps > 1 and 2 * gaps > sum(bool(row.parent) for row in rows)
        if is_merged := is_usual or self._fields["parent"] < name:
            note = "%s: the parents look merged, so an empty one repeats the one above. %s"
            log.warning(note, self._path.name, 'Write "-" for the parent of a root')
        return is_merged

    def _by_parents(self, rows: list[NameRow]) -> list[NameRow]:
        """The parents may refer to any column, such as WordPress's term_id or slug."""
        rows = with_whole_names(rows, [key_of(row.parent) not in NO_PARENT or None for row in rows])
        known = _known(rows)
        cells = {row.parent for row in rows}
        parents = {v for cell in cells if key_of(cell) not in known for v in values_of(cell)}
        unknown = {spelt(parent) for parent in parents if key_of(parent) not in known}
        columns = [i for i in sorted(self._unread) if unknown and self._is_key(i)]
        hits = {i: len(unknown.intersection(map(spelt, self._cells(i)))) for i in columns}
        best = max(hits, key=hits.__getitem__, default=None)
        if best is not None and 2 * hits[best] >= len(unknown):
            return _referring_to(self._read(best), rows)
        words = self._words[self._fields["parent"]]
        if "id" not in self._fields and ("0" in cells or words.endswith("id")):
            for row in rows:
                if spelt(row.parent) in unknown and spelt(row.parent).isdecimal():
                    problem = f"the parent {row.parent!r} is an id, and no column has that id"
                    hint = "add a column called id, and a row for each parent"
                    raise InputError(problem, hint=hint, path=self._path, line=row.line)
        if unknown or any(map(is_path, cells)):
            rows = with_parent_paths(rows)
        has_namesakes = len({key_of(row.name) for row in rows}) < len(rows)
        return self._with_other_ids(rows, _OTHER_ID) if has_namesakes else rows

    def _is_key(self, column: int) -> bool:
        """Whether the column is filled, and its value tells the name."""
        pairs = set(zip(self._cells(column), self._cells(self._fields["name"]), strict=True))
        names = dict(pairs)
        is_parent = "parent" in self._words[column]
        return len(names) == len(pairs) and "" not in names and not is_parent

    def _with_other_ids(self, rows: list[NameRow], pattern: str | re.Pattern[str]) -> list[NameRow]:
        for column in sorted(self._unread) if "id" not in self._fields else ():
            is_named_so = re.fullmatch(pattern, self._words[column])
            if is_named_so and len(set(self._cells(column)) - {""}) == len(rows):
                return _referring_to(self._read(column), rows)
        return rows

    def _by_path(self, rows: list[NameRow]) -> list[NameRow]:
        """Beside the names, a path leads to the row or to its parent, by names, ids or slugs."""
        if "path" not in self._fields:
            return []
        rows = with_whole_names(rows, rows)
        cells = as_paths(self._cells(self._fields["path"]), rows, is_declared=True)
        if not any(map(is_path, cells)):
            return []
        paths = list(map(keys_of, cells))
        ending = sum(path[-1] == key_of(row.name) for row, path in zip(rows, paths, strict=True))
        places = {path: i for i, path in enumerate(paths)}
        parents = [places.get(path[:-1]) for path in paths]
        has_rows = 2 * parents.count(None) <= len(rows) == len(places)
        names = {key_of(row.name) for row in rows}
        are_names = any(map(is_path, self._cells(self._fields["path"])))
        if ending == len(rows) and (are_names or not has_rows):
            result = placed(rows, cells)
        elif has_rows and (ending or not any(path[-1] in names for path in paths)):
            result = nested(rows, parents, self._path)
        elif are_names or any(path[-1] in names for path in paths):
            whole = [
                cell if path[-1] == key_of(row.name) else STEP.join(filter(None, (cell, row.name)))
                for row, cell, path in zip(rows, cells, paths, strict=True)
            ]
            result = placed(rows, whole)
        else:
            return []
        self._field("path")
        return result

    def _by_depth(self, rows: list[NameRow]) -> list[NameRow]:
        """A column of depths is an outline's if it starts at the top and skips no level."""
        cells = list(map(spelt, self._cells(self._fields.get("depth"))))
        depths = [int(cell) for cell in cells if re.fullmatch(r"\d{1,2}", cell)]
        if len(depths) < len(rows) or len(set(depths)) < 2 or depths[0] > min(depths):
            return []
        if any(after > before + 1 for before, after in pairwise(depths)):
            return []
        latest: dict[int, int] = {}
        parents = []
        for i, depth in enumerate(depths):
            parents.append(latest.get(depth - 1))
            latest[depth] = i
        self._field("depth")
        return nested(rows, parents, self._path)

    def _by_codes(self, rows: list[NameRow]) -> list[NameRow]:
        for column in (self._fields.get("id"), *sorted(self._unread)):
            codes = [spelt(cell).rstrip(".") for cell in self._cells(column)]
            if column is None or not all(codes) or len(set(codes)) < len(rows):
                continue
            if parents := self._by_prefix(column, codes) or parents_by_dots(codes):
                self._read(column)
                return nested(rows, parents, self._path)
        return []

    def _by_prefix(self, column: int, codes: Sequence[str]) -> Parents:
        """Any column of numbers may seem to nest, so this one must be the first, or named so."""
        is_named_so = column == self._fields.get("id") or _CODES.search(self._words[column])
        try:
            return parents_by_prefix(codes) if is_named_so or column == 0 else []
        except UnsureError as doubt:
            note = "%s: the codes %s, and are read flat. Add a parent column if they are a tree"
            log.warning(note, self._path.name, doubt)
            return []

    def _by_outline(self, rows: list[NameRow]) -> list[NameRow]:
        """The names themselves may be indented, numbered or paths."""
        table, column = self._table, self._fields["name"]
        is_spaced = f"{table.separator} " in table.lines[table.header_index]
        written = []
        for row, source in zip(rows, table.rows, strict=True):
            line = table.lines[source.span.start]
            is_padded = line.startswith(" ") or f"{table.separator} " in line
            cells = split_line(line, table.separator) if is_padded else source.as_written
            cell = cells[column] if row.name and column < len(cells) else ""
            margin = cell[: len(cell) - len(cell.lstrip())] * (not is_spaced or column == 0)
            written.append(row._replace(name=margin + row.name))
        tree = outlined([row for row in written if any(row[1:])], self._path)
        if any(map(is_path, {row.name for row in tree} - {row.name for row in rows})):
            return tree
        return with_paths(with_leading_ids(rows))


def _known(rows: Sequence[NameRow]) -> set[str]:
    return {key_of(text) for row in rows for text in (row.id, row.name)} | NO_PARENT


def _are_ids(rows: Sequence[NameRow]) -> bool:
    """Whether each id has one path, and each path one id."""
    pairs = {(spelt(row.id), keys_of(row.name)) for row in rows if row.id}
    return len(pairs) == len(dict(pairs)) == len({path for _, path in pairs})


def _referring_to(keys: Sequence[str], rows: Sequence[NameRow]) -> list[NameRow]:
    """A row without an id gets its key for one, and parents that are keys become ids."""
    ids = {spelt(key): row.id or key for key, row in zip(keys, rows, strict=True)}
    return [
        row._replace(id=ids[spelt(key)], parent=ids.get(spelt(row.parent), row.parent))
        for key, row in zip(keys, rows, strict=True)
    ]
