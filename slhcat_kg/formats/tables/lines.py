"""The lines of a table or list. Memory goes to those that hold something."""

import io
import re
from array import array
from collections.abc import Iterable, Iterator

_EMPTY_RUN = re.compile(r'[\r\n][\s,;|"]{16,}+')
_FIRST_LINES = re.compile(r"(?:[^\r\n]*+(?:\r\n|\r|\n)){3}")


class Lines(list[str]):
    """Most of a long run of empty rows is left out, so each line has its number beside it."""

    def __init__(self, texts: Iterable[str] = (), numbers: Iterable[int] = ()) -> None:
        super().__init__(texts)
        self.numbers = array("L", numbers)

    @classmethod
    def of(cls, text: str) -> "Lines":
        r"""
        >>> list(Lines.of("a\n" + ",\n" * 1000 + " b").numbered())
        [(1, 'a\n'), (2, ',\n'), (3, ',\n'), (1002, ' b')]
        """
        lines, position, number = cls(), 0, 1
        for start, end in (*_surplus(text), (len(text), len(text))):
            kept = io.StringIO(text[position:start], newline="").readlines()
            lines += kept
            lines.numbers.extend(range(number, number + len(kept)))
            feeds, returns, both = (text.count(sign, start, end) for sign in ("\n", "\r", "\r\n"))
            position, number = end, number + len(kept) + feeds + returns - both
        return lines

    def numbered(self) -> Iterator[tuple[int, str]]:
        return zip(self.numbers, self, strict=True)

    def rewritten(self, texts: Iterable[str]) -> "Lines":
        return Lines(texts, self.numbers)


def _surplus(text: str) -> Iterator[tuple[int, int]]:
    """The empty lines after the second of each run, unless one of them closes a quote."""
    for run in _EMPTY_RUN.finditer(text):
        if first := _FIRST_LINES.match(text, *run.span()):
            start, end = first.end(), max(text.rfind(sign, *run.span()) for sign in "\r\n") + 1
            if start < end and text.count('"', start, end) % 2 == 0:
                yield start, end
