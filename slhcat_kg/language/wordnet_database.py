"""Reading WordNet's files, whose format is given in its manual pages wndb(5) and morphy(7).

NLTK takes seconds to start, and gives the same answers. An entry is parsed when it is asked for.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from slhcat_kg.language.wordnet_files import wordnet_file

_ENDINGS = {  # an inflected ending, then that of the base form
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
}
_RULES = {part: [rule.split(":") for rule in rules.split()] for part, rules in _ENDINGS.items()}
_data = cache(wordnet_file)


class Synset(NamedTuple):
    """One meaning of a noun."""

    name: str  # such as dog.n.01
    kind: str  # the lexicographer file
    lemma_names: tuple[str, ...]
    counts: tuple[int, ...]  # how often each lemma was seen with this meaning
    is_individual: bool
    above: tuple[int, ...]  # offsets, for `synset_at`
    below: tuple[int, ...]
    members: tuple[int, ...]  # as the genera of a family


class _Entry(NamedTuple):
    file_number: str
    names: tuple[str, ...]
    lexical_ids: list[str]
    pointers: list[list[str]]  # symbol, offset, part of speech, and the lemmas at its two ends


@cache
def rows(file: str) -> dict[str, str]:
    """From the first field of each line to the rest. The licence's lines are indented."""
    lines = wordnet_file(file).decode().splitlines()
    return dict(line.split(" ", 1) for line in lines if not line.startswith(" "))


def base_forms(word: str, part: str) -> list[str]:
    """The lemmas that `word` may be a form of, starting with itself."""
    forms = rows(f"{part}.exc").get(word, "").split() or [
        word.removesuffix(old) + new for old, new in _RULES[part] if word.endswith(old)
    ]
    lemmas = rows(f"index.{part}")
    return [form for form in dict.fromkeys([word, *forms]) if form in lemmas]


def offsets(lemma: str, part: str) -> list[int]:
    """Where its meanings are, the most frequent first."""
    fields = rows(f"index.{part}")[lemma].split()
    return [int(offset) for offset in fields[-int(fields[1]) :]]


@cache
def synset_at(offset: int) -> Synset:
    file_number, names, lexical_ids, pointers = _entry("noun", offset)
    first, counted = names[0].lower(), rows("cntlist.rev")
    keys = (
        f"{name.lower()}%1:{file_number}:{int(number, 16):02}::"
        for name, number in zip(names, lexical_ids, strict=True)
    )
    above, below, members, classes = (
        tuple({int(to) for symbol, to, _, ends in pointers if symbol == wanted and ends == "0000"})
        for wanted in ("@", "~", "%m", "@i")
    )
    return Synset(
        name=f"{first}.n.{offsets(first, 'noun').index(offset) + 1:02}",
        kind=_kinds()[file_number],
        lemma_names=names,
        counts=tuple(int(counted.get(key, "0").split()[-1]) for key in keys),
        is_individual=bool(classes),
        above=above,
        below=below,
        members=members,
    )


def adjective_synonyms(adjective: str) -> Iterator[tuple[str, ...]]:
    """For each of its senses, the words as they are written."""
    return (_entry("adj", offset).names for offset in offsets(adjective, "adj"))


def pertainyms(adjective: str) -> Iterator[str]:
    return linked_words(adjective, "adj", "\\")


def linked_words(word: str, part: str, link: str) -> Iterator[str]:
    """The nouns and adjectives that the pointers with the symbol `link` lead to from a word."""
    for offset in offsets(word, part) if word in rows(f"index.{part}") else ():
        entry = _entry(part, offset)
        for symbol, to, other_part, ends in entry.pointers:
            own, other = bytes.fromhex(ends)  # counted from 1
            is_its_own = own and entry.names[own - 1].lower() == word
            if symbol == link and is_its_own and other_part in "nas":
                yield _entry("noun" if other_part == "n" else "adj", int(to)).names[other - 1]


@cache
def _kinds() -> dict[str, str]:
    return dict(line.split()[:2] for line in wordnet_file("lexnames").decode().splitlines())


def _entry(part: str, offset: int) -> _Entry:
    data = _data(f"data.{part}")
    line = data[offset : data.index(b"|", offset)].decode()
    _, file_number, _, size, *fields = line.split()
    end = 2 * int(size, 16)
    names = tuple(name.partition("(")[0] for name in fields[:end:2])  # as in galore(ip)
    pointers = [fields[start : start + 4] for start in range(end + 1, len(fields), 4)]
    return _Entry(file_number, names, fields[1:end:2], pointers)
