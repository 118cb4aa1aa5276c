"""Saying what is wrong with a query. The parser names only the last thing that it tried."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

import pyoxigraph

from slhcat_kg.formats.display import printable
from slhcat_kg.model.errors import InputError
from slhcat_kg.store.queries import PREFIXED_NAME, keywords_of, undeclared_names

_SERVICE = re.compile(r"(?i)(?<![\w?$:-])SERVICE(?![\w:-])")
_UPDATE = re.compile(r"(?i)(^|[\s>])(insert|delete)\s*(data|where|\{)|^\s*(drop|clear|load)\s")
_BARE_WORD = re.compile(r"(?<![\w?$@-])(?<!\d\.)[A-Za-z]\w*")
_KEYWORDS = """A ABS ADJUST AS ASC ASK AVG BASE BIND BNODE BOUND BY CEIL COALESCE CONCAT CONSTRUCT
    CONTAINS COUNT DATATYPE DAY DESC DESCRIBE DISTINCT ENCODE_FOR_URI EXISTS FALSE FILTER FLOOR FROM
    GRAPH GROUP GROUP_CONCAT HASLANG HASLANGDIR HAVING HOURS IF IN IRI ISBLANK ISIRI ISLITERAL
    ISNUMERIC ISTRIPLE ISURI LANG LANGDIR LANGMATCHES LATERAL LCASE LIMIT MAX MD5 MIN MINUS MINUTES
    MONTH NAMED NOT NOW OBJECT OFFSET OPTIONAL ORDER PREDICATE PREFIX RAND REDUCED REGEX REPLACE
    ROUND SAMETERM SAMPLE SECONDS SELECT SEPARATOR SERVICE SHA1 SHA256 SHA384 SHA512 SILENT STR
    STRAFTER STRBEFORE STRDT STRENDS STRLANG STRLANGDIR STRLEN STRSTARTS STRUUID SUBJECT SUBSTR SUM
    TIMEZONE TRIPLE TRUE TZ UCASE UNDEF UNION URI UUID VALUES VERSION WHERE YEAR""".split()  # noqa: SIM905
_SHOWN = 120  # characters


def require_local(text: str, prefixes: dict[str, str], path: Path | None) -> None:
    """Only the parser knows a keyword. Misspell the word, and it stops if that was one."""
    misspelt = re.sub(r"(?i)(servic)e", r"\1x", text)
    if misspelt == text:
        return
    try:
        pyoxigraph.Store().query(misspelt, prefixes=prefixes)
    except SyntaxError as error:
        if _SERVICE.search(keywords_of(text)):
            problem = "SERVICE is not supported: queries stay in the store"
            raise InputError(problem, path=path) from error
        raise bad_query(error, text, prefixes, path) from error


def bad_query(
    error: SyntaxError, text: str, prefixes: Collection[str], path: Path | None
) -> InputError:
    if _UPDATE.search(text):
        return InputError("updates are not allowed", hint="use SELECT, ASK or CONSTRUCT", path=path)
    if faults := [*_unknown_words(text), *_unknown_prefixes(text, prefixes)]:
        start, why = min(faults)
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
    elif position := re.match(r"error at (\d+):(\d+): (.*)", str(error), re.DOTALL):
        line, column = int(position[1]), int(position[2])
        why = " ".join(position[3].split())[:_SHOWN]
    else:
        return InputError(f"bad query: {error}", path=path)
    shown = "".join(text.split("\n")[line - 1 : line])[max(0, column - _SHOWN // 2) :][:_SHOWN]
    hint = f"the line reads: {printable(' '.join(shown.split()))}" if shown.strip() else ""
    problem = f"bad query at line {line}, column {column}: {why}"
    return InputError(problem, hint=hint, path=path, line=line)


def _unknown_words(text: str) -> list[tuple[int, str]]:
    words = _BARE_WORD.finditer(
        PREFIXED_NAME.sub(lambda name: " " * len(name[0]), keywords_of(text))
    )
    return [
        (word.start(), f"{word[0]} is no keyword{_likely(word[0].upper(), _KEYWORDS)}")
        for word in [word for word in words if word[0].upper() not in _KEYWORDS][:1]
    ]


def _unknown_prefixes(text: str, known: Collection[str]) -> list[tuple[int, str]]:
    return [
        (name.start(), f"the prefix {name[1]}: is not declared{_likely(name[1], known)}")
        for name in undeclared_names(text, known)[:1]
    ]


def _likely(word: str, known: Collection[str]) -> str:
    return "".join(f"; did you mean {close}?" for close in get_close_matches(word, known, 1))
