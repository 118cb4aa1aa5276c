"""The tree that a column of codes gives: 1.2 lies under 1, A.1 under A, and 111 under 11."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

Parents = list[int | None]  # the index of each code's parent

_CODE = re.compile(r"[A-Z\d]+(\.[A-Z\d]+)?|\d+[-–]\d+")
_RANGE = re.compile(r"(\d\d)[-–](\d\d)")  # NAICS's manufacturing is 31-33
_NEARLY_ALL = 0.9
_DENSE = 0.6  # of the numbers from the least to the greatest


def parents_by_dots(codes: Sequence[str]) -> Parents:
    """Empty if the codes are no such numbering."""
    places = {code: i for i, code in enumerate(codes)}
    parents = [places.get(code.rpartition(".")[0]) for code in codes]
    dotted = sum("." in code for code in codes)
    has_first = any(re.search(r"\.0*1$", code) for code in codes)
    return parents if has_first and len(codes) - parents.count(None) > _NEARLY_ALL * dotted else []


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
    starts = [_in_range(code)[0] for code in codes]
    parents = [places.get(code[: shorter.get(len(code), 0)]) for code in starts]
    # Letters alone may head sections whose codes do not repeat them.
    lengths = [len(code) for code in starts if not code.isalpha()]
    top, found = min(lengths, default=0), len(codes) - parents.count(None)
    if any("." in code for code in codes) and len(shorter) < 2:  # 2.5 beside 2 may be a number
        return []
    return parents if lengths and found > _NEARLY_ALL * sum(n > top for n in lengths) else []


def may_be_chance(codes: Sequence[str], parents: Parents) -> bool:
    """Among serial numbers with gaps, 17 starts with 1 too. Real codes count on from 11."""
    ends = defaultdict(list)
    for code, parent in zip(codes, parents, strict=True):
        if parent is not None:
            ends[parent].append(code[len(codes[parent]) :])
    endings = [end for some in ends.values() for end in some]
    is_deep = any(parents[parent] is not None for parent in ends) and any(
        e.strip("0") for e in endings
    )
    counted = (e for e in ends.values() if max(e).lstrip("0") == str(len(e)))
    counting = sum(map(len, counted))
    is_counting = counting > 1 and 2 * counting > len(endings)
    return not (is_deep or is_counting) and _serial_numbers(codes) is not None


def _in_range(code: str) -> list[str]:
    ends = _RANGE.fullmatch(code)
    return (ends and [f"{n:02}" for n in range(int(ends[1]), int(ends[2]) + 1)]) or [code]


def _are_counted(codes: Sequence[str]) -> bool:
    """Whether 10 follows 9, or so few numbers are missing that it would."""
    known = set(codes)
    nines = filter(None, (re.fullmatch(r"(|.*\D)(9+)", code) for code in codes))
    if any(f"{nine[1]}{int(nine[2]) + 1}" in known for nine in nines):
        return True
    numbers = _serial_numbers(codes)
    return bool(numbers and len(numbers) > _DENSE * (max(numbers) - min(numbers) + 1))


def _serial_numbers(codes: Sequence[str]) -> list[int] | None:
    """If that is what they look like, after any letters that they share."""
    letters = codes[0].rstrip("0123456789")
    numbers = [code.removeprefix(letters) for code in codes]
    is_plain = all(re.fullmatch(r"0|[1-9]\d{0,17}", number) for number in numbers)
    return list(map(int, numbers)) if is_plain else None
