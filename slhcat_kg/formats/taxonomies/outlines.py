"""The tree that a list shows by its indentation, numbers, bullets and headings."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.tables.lines import Lines
from slhcat_kg.formats.taxonomies.markers import BULLET, Item, items_of
from slhcat_kg.formats.taxonomies.rows import NameRow, nested, tidy
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import counted, log

_INDENT = re.compile(r"(?:[\s│]|[├└]─*|[|`+]-{2,}(?=\s)|\|(?=\s))*")
_HEADING = re.compile(r"(#{1,6})\s+")
_RULE = re.compile(r"[-=*_]{3,}")
_MARKDOWN = re.compile(r"\*\*(.+)\*\*(:?)|\[([^]]+)\]\(\S*\)")
_TAB = 4


class _Open(NamedTuple):
    """An item that later ones may lie under."""

    row: int
    indent: int
    style: str


def rows_of_lines(lines: Lines, path: Path, *, is_markdown: bool) -> list[NameRow]:
    rows = [NameRow(n, line.rstrip()) for n, line in lines.numbered() if tidy(line)]
    rows = [row for row in rows if not _RULE.fullmatch(row.name.strip())]
    # A line that starts with "# " is a comment or a title, unless several head parts of Markdown.
    is_markdown |= any(row.name.startswith("## ") for row in rows)
    heads = {
        row.line
        for row, below in pairwise(rows)
        if row.name.startswith("# ") and not below.name.startswith("# ")
    }
    heads = heads if is_markdown and len(heads) > 1 else set()
    rows = [row for row in rows if not row.name.lstrip().startswith("# ") or row.line in heads]
    if rows and rows[0].name.strip().lower() in ("name", "label"):
        del rows[0]
    rows = outlined(rows, path)
    for row in rows:
        if "\t" in row.name:
            hint = "save the table as .tsv, with a column called name"
            raise InputError("the line has several columns", hint=hint, path=path, line=row.line)
    return rows


def outlined(rows: Sequence[NameRow], path: Path) -> list[NameRow]:
    """`rows` have their names as they are written. Those that lie under others get paths."""
    margins = [found[0] if (found := _INDENT.match(row.name)) else "" for row in rows]
    texts = [row.name[len(margin) :] for row, margin in zip(rows, margins, strict=True)]
    headings = {i: found for i, text in enumerate(texts) if (found := _HEADING.match(text))}
    texts = [text[headings[i].end() :] if i in headings else text for i, text in enumerate(texts)]
    indents = _without_strays([len(margin.expandtabs(_TAB)) for margin in margins], rows, path)
    for i, heading in headings.items():
        indents[i] = len(heading[1]) - 7  # left of all that is no heading
    items = items_of(texts, is_indented=any(indents))
    order = list(range(len(rows)))
    if all(item.number for item in items) and len({item.number for item in items}) == len(items):
        order.sort(key=lambda i: items[i].number)  # a spreadsheet may have sorted them otherwise
    items, rows = [items[i] for i in order], [rows[i] for i in order]
    parents = _parents(items, [indents[i] for i in order])
    inner = set(parents) - {None}
    rows = [
        row._replace(name=_plain(item.name, i in inner))
        for i, (row, item) in enumerate(zip(rows, items, strict=True))
    ]
    if not inner:
        return rows
    below = counted(len(parents) - parents.count(None), "name")
    log.info("%s: read as an outline, with %s under another", path.name, below)
    return nested(rows, parents, path)


def _plain(name: str, has_children: bool) -> str:
    if styled := _MARKDOWN.fullmatch(name):
        name = "".join(filter(None, styled.groups()))
    return name.removesuffix(":") if has_children else name


def _without_strays(indents: list[int], rows: Sequence[NameRow], path: Path) -> list[int]:
    """One space is a slip of the hand, unless the whole list is indented by single spaces."""
    margin = min(indents, default=0)
    indents = [indent - margin for indent in indents]
    indented = sum(map(bool, indents))
    steps = [after - before for before, after in pairwise(indents) if after > before]
    is_regular = set(steps) == {1} and not indents[0] and indented > 1
    if not indented or (is_regular and 2 * indented + (len(steps) > 1) > len(indents)):
        return indents
    first = indents.index(0)  # an outline starts at its margin
    strays = [i for i, indent in enumerate(indents) if indent == 1 or i < first]
    if indented <= 2 * len(strays):
        strays = [i for i, indent in enumerate(indents) if indent]
    if strays:
        note = "%s: uneven leading spaces are not read as indentation (line %d, %d in all)"
        log.warning(note, path.name, rows[strays[0]].line, len(strays))
    for i in strays:
        indents[i] = 0
    # With steps of two spaces or more, one space more or less is the same level.
    levels: dict[int, int] = {}
    for indent, _ in Counter(indents).most_common():
        levels[indent] = next((n for n in (indent - 1, indent + 1) if levels.get(n) == n), indent)
    return [levels[indent] for indent in indents]


def _parents(items: Sequence[Item], indents: Sequence[int]) -> list[int | None]:
    plain = [bool(below.style) for item, below in pairwise([*items, Item("")]) if not item.style]
    marked = len(items) - len(plain)
    are_heads = marked > 1 and 2 * sum(plain) >= len(plain) > 0 and not items[0].style
    parents: list[int | None] = []
    by_number: dict[tuple[int, ...], int] = {}
    stack: list[_Open] = []
    for i, (item, indent) in enumerate(zip(items, indents, strict=True)):
        while stack and stack[-1].indent > indent:
            stack.pop()
        beside = [above.style for above in stack if above.indent == indent]
        if item.style in beside:
            del stack[beside.index(item.style) - len(beside) :]
        while stack and stack[-1].indent == indent and not _heads(stack[-1].style, item, are_heads):
            stack.pop()
        parent = stack[-1].row if stack else None
        for end in range(1, len(item.number)):
            parent = by_number.get(item.number[:end], parent)
        parents.append(parent)
        by_number[item.number] = i
        stack.append(_Open(i, indent, item.style))
    return parents


def _heads(style: str, item: Item, are_plain_lines_heads: bool) -> bool:
    """Whether an item of `style` is the parent of one that follows at the same indentation."""
    if not style or not item.style:
        return bool(item.style) and are_plain_lines_heads
    if style.startswith(BULLET):
        return item.style.startswith(BULLET) and item.style > style
    return not (item.number and style.startswith("number"))
