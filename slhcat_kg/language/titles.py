"""Finding the head noun of a title.

A parser trained on sentences reads "Play by Ibsen" as a command and takes the university for the
head of "University of Phoenix alumni". Titles follow a smaller grammar, which is applied here.
"""

import re
from collections.abc import Sequence
from sys import intern
from typing import NamedTuple

from slhcat_kg.language import wordnet
from slhcat_kg.language.words import is_plural, listed, singular

MAX_WORDS = 60  # the longest Wikipedia title has 255 bytes

_LIST_OF = re.compile(r"(?i)^(?:(?:alphabetical|chronological|partial) )?lists? of (?:the )?(?=\S)")
_BRACKETED = re.compile(r"\s\([^()]*\)")
_SECTION = re.compile(
    r"(?<=[a-z])(?::(?!.* [a-z]{3,}$).{1,16}|, \d{4}.{0,8}|/(?:[\d–-]+|[A-Z][a-z]?))$"
)
_FACET = re.compile(r"(?<=\S) by(?: (?:[a-z][a-z-]*+|U\.S\.),?)++$")
_PUNCTUATION = "\"'“”‘’«»,;:!?"  # noqa: RUF001


class Title(NamedTuple):
    modifiers: tuple[str, ...]  # the words before the head, as written
    head: str  # singular, in lower case
    tail: str  # what follows the head
    other_head: str | None  # "city" in "Cities and towns in Leh"
    plural: bool
    proper: bool  # the head is the last word of a name, as in "Chicago Bulls"
    is_list: bool
    trimmed: bool  # something such as "by country" or "(band)" was set aside


def read_title(name: str) -> Title:
    """
    >>> [read_title(name).head for name in ("Plays by Ibsen", "Bank of America people", "1996")]
    ['play', 'person', '1996']
    """
    text = " ".join(name.removeprefix("Category:").split()[:MAX_WORDS])
    text, is_list = _LIST_OF.subn("", text)
    core = _BRACKETED.sub("", text) if "(" in text else text
    core = _SECTION.sub("", core) if ":" in core or "," in core or "/" in core else core
    core = _FACET.sub("", core) if " by " in core else core
    words = _in_sentence_case(core.split()) or [""]
    index = _head_index(words)
    head = _bare(words[index])
    return Title(
        modifiers=tuple(map(intern, words[:index])),
        head=singular(head),
        tail=" ".join(words[index + 1 :]),
        other_head=_other_head(words, index),
        plural=is_plural(head),
        proper=index > 0 and head.istitle(),
        is_list=bool(is_list),
        trimmed=core != text,
    )


def _bare(word: str) -> str:
    return word.strip(_PUNCTUATION).removesuffix(".") or word


def _in_sentence_case(words: list[str]) -> list[str]:
    """Capitals say nothing in "LAKES OF PERU" or "Airport In Peru"."""
    text = " ".join(words)
    shouts = text.isupper() and any(len(word) > 3 for word in words)
    all_capitalised = not any(word[0].islower() for word in words)
    if shouts or (all_capitalised and any(w.lower() in listed("prepositions") for w in words[1:])):
        return text.lower().split()
    return words


def _head_index(words: Sequence[str]) -> int:
    first, last = _end_of_first_phrase(words), len(words) - 1
    if first < last and _is_name_with_head(words, first):
        return last
    while first > 0 and re.fullmatch(r"[\d–-]+|[A-Z]([–-][A-Z])?|[–—-]", _bare(words[first])):
        if not _bare(words[first - 1]).islower() and not is_plural(words[first - 1]):
            break
        first -= 1  # "Italian MPs 1958–1963"
    return first


def _end_of_first_phrase(words: Sequence[str]) -> int:
    end = len(words)
    for index in range(1, len(words)):
        word = words[index]
        is_participle = word in listed("transitive_participles") or (
            word.endswith("ed") and word.islower() and _is_lower_plural(words[index - 1], index - 1)
        )
        if word in listed("prepositions") or (is_participle and index + 1 < len(words)):
            end = index
            break
    while end > 1 and _follows_its_noun(words[end - 1], words[end - 2]):
        end -= 1
    return end - 1


def _follows_its_noun(word: str, before: str) -> bool:
    word = _bare(word)
    if word in ("and", "or"):
        return True
    if word.lower() in listed("after_the_plural"):
        return _is_plain_plural(before)
    if not word.islower() or is_plural(word):
        return False
    if word in listed("postpositives"):
        return not wordnet.is_noun(f"{before.lower()} {word}")  # but "chess set" is one noun
    if word.endswith("ing"):
        return wordnet.is_verb_form(word) and (
            not wordnet.is_noun(word) or singular(before) == "person" or _is_plain_plural(before)
        )
    if wordnet.is_noun(word):
        return False
    return word.endswith("ed") or wordnet.is_verb_form(word) or wordnet.is_adverb(word)


def _is_lower_plural(word: str, index: int) -> bool:
    """A plural that is no name: "Beatles" in "The Beatles unreleased songs" is one."""
    return (index == 0 or word.islower()) and _is_plain_plural(word)


def _is_plain_plural(word: str) -> bool:
    """Plurals such as "sports" and "arts" are nouns of their own, and describe the next word."""
    return singular(word) != word.lower() and singular(word) not in ("sport", "art", "woman")


def _is_name_with_head(words: Sequence[str], first: int) -> bool:
    """Whether the first phrase only starts a proper name: "Bank of America people"."""
    end = len(words)
    while end > first + 1 and words[end - 1].islower() and not _is_small(words[end - 1]):
        end -= 1
    name, noun = words[:end], words[first]
    if end == len(words) or _is_small(name[-1]) or singular(noun) in listed("topical"):
        return False
    if any(word[0].islower() and not _is_small(word) for word in name):
        return False
    head, joint = singular(_bare(words[-1])), words[first + 1]
    describes_head = wordnet.is_adjective(name[-1].lower())  # "Songs on French albums"
    if head in listed("after_any_name"):
        return joint in ("of", "for", "at") or not (describes_head or _is_plain_plural(noun))
    if describes_head or joint == "by" or is_plural(noun) or noun[0].isdigit():
        return False
    if wordnet.share_of_kind(singular(noun), "noun.person") > 0.5:
        return head in ("winner", "recipient", "character")
    return head in listed("after_a_singular_name") or (joint == "of" and is_plural(words[-1]))


def _is_small(word: str) -> bool:
    return word in listed("prepositions") or word in listed("name_connectors")


def _other_head(words: Sequence[str], index: int) -> str | None:
    """The first of two joined nouns, unless it describes the second: "Oil and gas companies"."""
    for joint in range(index - 1, max(index - 4, 0), -1):
        if words[joint] in ("and", "or", "&"):
            before = _bare(words[joint - 1])
            next_to_head = joint == index - 1
            if (next_to_head and words[joint] == "or") or _is_plain_plural(before):
                return singular(before) if next_to_head or words[index - 1].islower() else None
    return None
