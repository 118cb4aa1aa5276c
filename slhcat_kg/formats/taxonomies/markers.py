"""The bullets and numbers in front of a list's names, told from numbers that belong to a name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from slhcat_kg.model.numerals import ROMAN

BULLET = "bullet"
_BULLET = re.compile(
    r"(?:(?:[-*•+–—·●■▪‣◦○]{1,8}\s+|o\t)+|[•◦‣]|-{1,8}(?=[A-Z][a-z]))(?:\[[ xX]\]\s+)?"
)
_NUMBER = re.compile(
    r"\(?((?:[A-Z]?\d{1,3}|[A-Z]|[IVX]{2,6})(?:\.(?:\d{1,3}|[a-w]\b(?!-)))*+)([.)]?)"
    r"(\s+(?:[-–—:]\s+)?(?=\S)|(?<=\d):\s+|(?:(?<=\d[.)])|(?<=\d)-)(?=[^\W\d]{2}))"
)
_LETTER = re.compile(r"\(?([a-zA-Z]|[ivx]{2,6}|[IVX]{2,6})(?:[.)]\s+|\))(?=\S)")
_Number = tuple[int, ...]


class Item(NamedTuple):
    name: str
    style: str = ""  # of its marker; items of one style are siblings
    number: _Number = ()  # if the list is numbered 1, 1.1, 1.2


def items_of(texts: Sequence[str], *, is_indented: bool) -> list[Item]:
    """
    >>> [item.name for item in items_of(["1 Drives", "1.1 2.5 inch drives"], is_indented=False)]
    ['Drives', '2.5 inch drives']
    >>> [item.name for item in items_of(["2 inch nails", "2.5 inch drives"], is_indented=False)]
    ['2 inch nails', '2.5 inch drives']
    """
    items = _numbered([_bulleted(text) for text in texts])
    return _lettered(items, is_indented or any(item.style for item in items))


def _bulleted(text: str) -> Item:
    if not (bullet := _BULLET.match(text)) or bullet.end() == len(text):
        return Item(text)
    signs = re.sub(r"\[.\]|\s", "", bullet[0])
    depth = len(signs) + (signs in "◦○o")  # word processors draw the second level hollow
    return Item(text[bullet.end() :], f"{BULLET} {depth}")


def _numbered(items: list[Item]) -> list[Item]:
    found = {i: match for i, item in enumerate(items) if (match := _NUMBER.match(item.name))}
    numbers = {i: _number(match[1]) for i, match in found.items()}
    names = {i: items[i].name[match.end() :] for i, match in found.items()}
    taken = {numbers[i]: names[i] for i in found}
    counting = _counting(taken)
    counted = [i for i in found if numbers[i] in counting]
    # "B12 Deficiency" and "1-Propanol" are names, unless the numbers that count look like that.
    forms = {i: (_form(match[1]), match[3][-1:].isspace()) for i, match in found.items()}
    usual = {("0", True), *(forms[i] for i in counted)}
    is_lower_case = any(names[i][0].islower() for i in counted)
    for i, match in found.items():
        is_marked = match[2] and forms[i][0] == "0" and (match[3] or (2,) in taken)
        may_be_size = len(numbers[i]) > 1 or not (is_marked or is_lower_case)
        is_size = names[i][0].islower() and may_be_size and numbers[i] not in counting
        near = {(numbers[i][0] - 1,), (*numbers[i], 1)}
        is_word = re.fullmatch(r"[A-Z]\s+", match[0]) and not near & taken.keys()  # "T Cells"
        if counting and not (is_size or is_word) and forms[i] in usual:
            items[i] = Item(names[i], f"number {len(numbers[i])}", numbers[i])
        elif is_marked and not items[i].style:
            items[i] = Item(names[i], "number" + match[2])
    return items


def _form(number: str) -> str:
    return re.sub(r"\d+", "0", re.sub("[A-Z]+", "A", number.partition(".")[0]))


def _number(text: str) -> _Number:
    """A letter gets a number that no digits give."""
    parts = re.sub(r"(\.0+)+$", "", text).split(".")
    return tuple(int(part) if part.isdecimal() else 1000 + int(part, 36) for part in parts)


def _counting(names: dict[_Number, str]) -> set[_Number]:
    """The numbers such as 1.2 that count the children of 1, unless most such numbers do not."""
    starts_at_one = min(names, default=()) <= (1,) or _number("A") in names

    def counts(number: _Number) -> bool:
        above, last = number[:-1], number[-1]
        word = names[number].split()[0]
        if above in names and last == 1 and starts_at_one:
            return names[above] != names[number]
        # Sizes and versions go on with the same word, or in lower case.
        near = (above, (*above, last - 1), (*above, last + 1))
        return not word[0].islower() and any(
            word != names[n].split()[0] for n in near if n in names
        )

    def has_first(number: _Number) -> bool:
        first = (*number[:-1], 1)
        return number[:-1] in names and first in names and counts(first)

    dotted = [number for number in names if len(number) > 1]
    counting = {number for number in dotted if counts(number) or has_first(number)}
    return counting if 2 * len(counting) >= len(dotted) else set()


def _lettered(items: list[Item], is_outline: bool) -> list[Item]:
    """Letters count only in their order from a or i, and are not those of "A. thaliana"."""
    found = {i: match for i, item in enumerate(items) if (match := _LETTER.match(item.name))}
    is_outline |= len(found) == len(items) > 1
    seen: dict[str, list[int]] = {}
    for i, match in found.items():
        sign, name = match[1].lower(), items[i].name[match.end() :]
        is_initial = match[0].strip()[-1] == "." and match[1].isupper()
        if is_initial and (not is_outline or name[0].islower() or _LETTER.match(name)):
            continue
        case = "upper" if match[1].isupper() else "lower"
        letters, romans = (seen.setdefault(f"{case} {kind}", [0]) for kind in ("letter", "roman"))
        letter, roman = ord(sign) - ord("a") + 1 if len(sign) == 1 else -1, ROMAN.get(sign, -1)
        if roman - 1 in romans and letter - 1 != letters[-1]:
            romans.append(roman)
            items[i] = Item(name, f"{case} roman")
        elif letter - 1 in letters:
            letters.append(letter)
            items[i] = Item(name, f"{case} letter")
    return items
