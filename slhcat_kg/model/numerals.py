"""Roman numerals in lower case, as far as names and lists use them."""

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMAN = {"x" * (number // 10) + _UNITS[number % 10]: number for number in range(1, 40)}
