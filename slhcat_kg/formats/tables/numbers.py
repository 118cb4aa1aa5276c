"""Numbers as spreadsheets write them and people type them."""

import math
import unicodedata


def number_in(cell: str) -> float:
    r"""NaN if there is none. Tables here hold ids and shares, so a comma is a decimal one.

    >>> [number_in(cell) for cell in ("0,95", "95 %", "1E+00", "\uff12", "n/a")]
    [0.95, 0.95, 1.0, 2.0, nan]
    """
    text = unicodedata.normalize("NFKC", cell).replace(",", ".")
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return math.nan
