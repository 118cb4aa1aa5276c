"""Finding the head noun of a title.

A parser trained on sentences reads "Play by Ibsen" as a command and takes the university for the
head of "University of Phoenix alumni". Titles follow a smaller grammar, which is applied here.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, count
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
_LABEL = re.compile(
    r"(?P<dash>[–—-])( |$)|\d[\d–-]*(th|st|nd|rd|[Pp]resent)?\b|[A-Z]([–-][A-Z])?$|Season \d"
)
_LOWER_WORD = re.compile(r" [a-z]")
_JOINTS = frozenset({"and", "or", "&"})
_remembered = lru_cache(maxsize=200_000)  # names are many, and their words are few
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
    list_of = _LIST_OF.match(text)
    core = text = text[list_of.end() :] if list_of else text
    core = _BRACKETED.sub("", core) if "(" in core else core
    core = _SECTION.sub("", core) if ":" in core or "," in core or "/" in core else core
    core = _FACET.sub("", core) if " by " in core else core
    words = core.split() if _LOWER_WORD.search(core) else _in_sentence_case(core.split()) or [""]
    index = _head_index(words)
    head, is_in_plural, is_capitalised = _as_head(words[index])
    return Title(
        tuple(map(intern, words[:index])),
        head,
        " ".join(words[index + 1 :]),
        None if _JOINTS.isdisjoint(words) else _other_head(words, index),
        is_in_plural,
        index > 0 and is_capitalised,
        bool(list_of),
        core != text,
    )


@_remembered
def _as_head(word: str) -> tuple[str, bool, bool]:
    head = _bare(word)
    return singular(head), is_plural(head), head.istitle()


def is_list(name: str) -> bool:
    return bool(_LIST_OF.match(name))


def without_list(name: str) -> str:
    """What a list is of."""
    return _LIST_OF.sub("", name)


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
    first = _end_of_phrase(words, 0)
    if first + 2 < len(words) and (after_name := _head_after_name(words, first)):
        return after_name
    return first


def _end_of_phrase(words: Sequence[str], start: int) -> int:
    end = len(words)
    for index in compress(count(start + 1), map(_may_end_a_phrase, words[start + 1 :])):
        word = words[index]
        is_participle = word in listed("transitive_participles") or (
            word.endswith("ed") and word.islower() and _is_lower_plural(words[index - 1], index - 1)
        )
        if word in listed("prepositions") or (is_participle and _has_object(words, index)):
            end = index
            break
    while end > 1:
        if _follows_its_noun(words[end - 1], words[end - 2]):
            end -= 1
        elif not words[end - 1][0].islower() and (label := _start_of_label(words, end)):
            end = label
        else:
            break
    return end - 1


@_remembered
def _may_end_a_phrase(word: str) -> bool:
    is_listed = word in listed("prepositions") or word in listed("transitive_participles")
    return is_listed or word.endswith("ed")


def _has_object(words: Sequence[str], index: int) -> bool:
    """True in "Highways numbered 5", but not in "Oklahoma numbered highways"."""
    if index + 1 == len(words):
        return False
    describes_next = words[index + 1][0].islower() and not is_function_word(words[index + 1])
    return not (describes_next and words[index] in listed("also_adjectives"))


def _start_of_label(words: Sequence[str], end: int) -> int | None:
    """The years, letters or subtitle after a head: "Italian MPs 1958–1963"."""
    for index in range(end - 1, 0, -1):
        if words[index][0].islower():
            break
        if label := _LABEL.match(" ".join(words[index:end])):
            before = _bare(words[index - 1])
            is_noun = before.islower() or is_plural(before) or before in listed("initials")
            if is_noun and not before[0].isdigit():
                # In "female 24 Hours of Le Mans drivers", the number only starts a name.
                return index if index + 1 == end or label["dash"] or is_plural(before) else None
    return None


@_remembered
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
    base = singular(word)
    return base != word.lower() and base not in ("sport", "art", "woman") and not base.isdigit()


def _head_after_name(words: Sequence[str], first: int) -> int | None:
    """The head, if the first phrase only starts a proper name: "Bank of America people"."""
    end = next(compress(count(), map(_is_no_part_of_a_name, words)), 0)
    if end < first + 3 or is_function_word(words[end - 1]):
        return None
    index = _end_of_phrase(words, end - 1)
    is_head = index >= end and words[index].islower() and _is_name(words[:end], first, words[index])
    return index if is_head else None


@_remembered
def _is_no_part_of_a_name(word: str) -> bool:
    return word[0].islower() and not is_function_word(word)


def _is_name(name: Sequence[str], first: int, last: str) -> bool:
    """Whether `last` is the head after `name`, and no part of what follows the noun at `first`."""
    noun, joint, head = name[first], name[first + 1], singular(_bare(last))
    if singular(noun) in listed("topical"):
        return False
    describes_head = wordnet.is_adjective(name[-1].lower())  # "Songs on French albums"
    if head in listed("after_any_name"):
        return joint in ("of", "for", "at") or not (describes_head or _is_plain_plural(noun))
    is_body = noun.lower() in listed("states_and_bodies") and joint in ("of", "for")
    if is_body and (first > 0 or not describes_head):
        return True
    if describes_head or joint == "by" or is_plural(noun) or noun[0].isdigit():
        return False
    if wordnet.share_of_kind(singular(noun), "noun.person") > 0.5:
        return head in ("winner", "recipient", "soldier", "game") and joint != "in"
    if head in listed("after_a_singular_name"):
        return first > 0 or joint != "in" or head not in listed("settings")
    return joint == "of" and is_plural(last)


def is_function_word(word: str) -> bool:
    return word in listed("prepositions") or word in listed("name_connectors")


def _other_head(words: Sequence[str], index: int) -> str | None:
    """The first of two joined nouns, unless it describes the second: "Oil and gas companies"."""
    for joint in range(index - 1, max(index - 4, 0), -1):
        if words[joint] in _JOINTS:
            before = _bare(words[joint - 1])
            next_to_head = joint == index - 1
            if (next_to_head and words[joint] == "or") or _is_plain_plural(before):
                return singular(before) if next_to_head or words[index - 1].islower() else None
    return None
