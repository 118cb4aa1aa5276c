"""The tree that a column of codes gives: 1.2 lies under 1, 111 under 11, 11-1000 under 11-0000."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

Parents = list[int | None]  # the index of each code's parent

_CODE = re.compile(r"[A-Z\d]+(\.[A-Z\d]+)?|\d+[-–]\d+")
_RANGE = re.compile(r"(\d\d)[-–](\d\d)")  # NAICS's manufacturing is 31-33
_NUMBER = re.compile(r"[A-Z]*(\d{1,18})")
_NEARLY_ALL = 0.9
_DENSE = 0.6  # of the numbers from the least to the greatest


class UnsureError(Exception):
    """The codes may give a tree. The message says why they do not show it."""


def parents_by_dots(codes: Sequence[str]) -> Parents:
    """Empty if the codes are no such numbering."""
    places = {code: i for i, code in enumerate(codes)}
    parents = [places.get(code.rpartition(".")[0]) for code in codes]
    dotted = sum("." in code for code in codes)
    has_first = any(re.search(r"\.0*1$", code) for code in codes)
    return parents if has_first and _nearly_all(parents, dotted) else []


def parents_by_prefix(codes: Sequence[str]) -> Parents:
    """Empty unless the codes of each length go on from those of the next shorter one.

    >>> parents_by_prefix(["11", "111", "1111", "112"])
    [None, 0, 1, 0]
    >>> parents_by_prefix([str(number) for number in range(1, 120)])
    []
    """
    if not codes or not all(map(_CODE.fullmatch, codes)) or _are_counted(codes):
        return []
    places = {meant: i for i, code in enumerate(codes) for meant in _in_range(code)}
    shorter = {b: a for a, b in pairwise(sorted(set(map(len, places))))}
    if not shorter:
        return _parents_by_padding(codes)
    if any("." in code for code in codes) and len(shorter) < 2:  # 2.5 beside 2 may be a number
        return []
    starts = [_in_range(code)[0] for code in codes]
    parents = [places.get(code[: shorter.get(len(code), 0)]) for code in starts]
    # Letters alone may head sections whose codes do not repeat them.
    lengths = [len(code) for code in starts if not code.isalpha()]
    if not lengths or not _nearly_all(parents, len(lengths) - lengths.count(min(lengths))):
        return []
    if _serial_numbers(codes) and not _are_by_design(codes, parents):
        raise UnsureError("may nest by chance")
    return parents


def _parents_by_padding(codes: Sequence[str]) -> Parents:
    """Zeros fill codes up to one length, which hides how many digits each level has."""
    digits, length = [re.sub("[-–]", "", code) for code in codes], len(codes[0])
    if not all(map(str.isdecimal, digits)):
        return []
    if all(re.fullmatch(r"\d\d\D\d{4}", code) for code in codes):  # as in SOC
        return _under_padded(digits, range(2, 6))
    # As in UNSPSC. Only a level of two digits counts from 01.
    if length % 2 == 0 and any(re.match(r"(..)+0[1-9]", code) for code in digits):
        bare = [re.sub(r"(?<=..)(00)+$", "", code) for code in digits]
        is_padded = len(set(map(len, bare))) > 2
        if is_padded and (parents := parents_by_prefix(bare)):
            return parents
    if _under_padded(digits, range(1, length)) or _under_padded(digits, range(2, length)):
        raise UnsureError("may be levels that are padded with zeros")
    return []


def _under_padded(codes: Sequence[str], lengths: Sequence[int]) -> Parents:
    """Each under its longest start that has a row. Empty unless that gives three levels."""
    places = {code: i for i, code in enumerate(codes)}
    parents: Parents = []
    for code in codes:
        above = (code[:n].ljust(len(code), "0") for n in reversed(lengths))
        parents.append(next((places[c] for c in above if c != code and c in places), None))
    below_the_top = sum(len(code.rstrip("0")) > min(lengths, default=0) for code in codes)
    return parents if _nearly_all(parents, below_the_top) and _is_deep(parents) else []


def _are_by_design(codes: Sequence[str], parents: Parents) -> bool:
    """Among serial numbers with gaps, 17 starts with 1 too. Real codes count anew in each group."""
    endings = defaultdict(list)
    for code, parent in zip(codes, parents, strict=True):
        if parent is not None:
            endings[parent].append(int(code[len(codes[parent]) :]))
    groups = list(filter(any, endings.values()))  # 20 alone under 2 shows nothing
    # Serial numbers that reach down three levels from two digits would be dense.
    if min(_serial_numbers(codes)) > 9 and len(groups) > 1 and _is_deep(parents):
        return True
    counting = sum(min(g) < 2 and max(g) != 9 and max(g) - min(g) == len(g) - 1 for g in groups)
    return 2 * counting > len(groups) + 1


def _nearly_all(parents: Parents, expected: int) -> bool:
    return len(parents) - parents.count(None) > _NEARLY_ALL * expected


def _is_deep(parents: Parents) -> bool:
    return any(parent is not None and parents[parent] is not None for parent in parents)


def _in_range(code: str) -> list[str]:
    ends = _RANGE.fullmatch(code)
    return (ends and [f"{n:02}" for n in range(int(ends[1]), int(ends[2]) + 1)]) or [code]


def _are_counted(codes: Sequence[str]) -> bool:
    """Whether 10 follows 9, or so few numbers are missing that it would."""
    known = set(codes)
    nines = filter(None, (re.fullmatch(r"(|.*\D)(9+)", code) for code in codes))
    if any(f"{nine[1]}{int(nine[2]) + 1}" in known for nine in nines):
        return True
    numbers = set(_serial_numbers(codes))
    return bool(numbers and len(numbers) > _DENSE * (max(numbers) - min(numbers) + 1))


def _serial_numbers(codes: Sequence[str]) -> list[int]:
    """If that is what they look like, after any letters, and with zeros up to one width."""
    numbers = [found[1] for found in map(_NUMBER.fullmatch, codes) if found]
    width = min(map(len, numbers), default=0)
    is_plain = all(len(number) == width or number[0] != "0" for number in numbers)
    return list(map(int, numbers)) if is_plain and len(numbers) == len(codes) else []
