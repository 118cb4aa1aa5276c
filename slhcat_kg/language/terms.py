"""The words of an entity's name, less case, number, accents and spelling. Needs no model."""

import re
import unicodedata
from functools import lru_cache

_WORD_START = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
)
_STATUS = re.compile(r"^(obsolete|deprecated|retired)[\s_:]+(?=\w)|\((obsolete|deprecated)\)")
_WORD = re.compile(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+|(?<=\w)[+#]+")
_FUNCTION_WORDS = frozenset({"of", "the", "and", "for", "in", "to"})
_NUMBERS = {
    word: str(number)
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "i ii iii iv v vi vii viii ix x xi xii",
    )
    for number, word in enumerate(words.split(), 1)
}
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\w\w)ies$", "y"),
        (r"(?<=ss|sh|ch|\wx|\wo)es$", ""),
        (r"(?<=\w\w[^siu])s$", ""),
        (r"(?<=\w\w\w)men$", "man"),
        (r"(?<=\w\w\w)ae$", "a"),
        (r"[ao]e(?=\w\w)", "e"),
        (r"(?<=\w\w\w)our", "or"),
        (r"(?<=\w\w[tb])re$", "er"),
        (r"(?<=\w\w\w)is(?=ation|ed?$|er$|ing$)", "iz"),
        (r"^grey", "gray"),
        (r"gramme$", "gram"),
    )
]


@lru_cache(maxsize=500_000)
def words_of(name: str) -> tuple[str, ...]:
    """
    >>> words_of("obsolete Tumours of the 3rd Ventricle"), words_of("SportsTeam")
    (('tumor', '3', 'ventricle'), ('sport', 'team'))
    >>> words_of("Ménière's disease") == words_of("meniere_diseases") != words_of("Menière")
    True
    """
    if not name.isascii():
        name = "".join(
            c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
        )
    name = _STATUS.sub("", _WORD_START.sub(" ", name).casefold())
    words = _WORD.findall(re.sub(r"['’]s\b", "", name.replace("_", " ")))
    return tuple(map(_plain, [word for word in words if word not in _FUNCTION_WORDS] or words))


@lru_cache(maxsize=500_000)
def _plain(word: str) -> str:
    if word[0].isdigit():
        return word.rstrip("stndrh")
    if word in _NUMBERS:
        return _NUMBERS[word]
    for pattern, replacement in _RESPELLINGS:
        word = pattern.sub(replacement, word)
    return word
