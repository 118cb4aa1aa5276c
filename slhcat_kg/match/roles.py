"""Which way a property's name points: "owns" and "owner of" one way, "has owner" the other."""

import re

from slhcat_kg.language import wordnet
from slhcat_kg.language.normal_form import Words, words_of

AUXILIARIES = frozenset({"has", "have", "is", "are", "was", "been", "a", "an"})

_PREPOSITIONS = frozenset({"by", "in", "to", "at", "on", "from", "with", "for", "as"})
_AGENT, _DOUBLED = ("er", "or"), re.compile(r"(.)(?=\1$)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def are_opposed(one: str, other: str) -> bool:
    """
    >>> are_opposed("cites", "isCitedIn"), are_opposed("has owner", "owned by")
    (True, False)
    """
    # "Reviews" beside "has reviews" is a noun.
    ours, theirs = (words_of(" ".join(_content(name))) for name in (one, other))
    if ours == theirs and _content(one)[-1:] != ["of"] != _content(other)[-1:]:
        is_passive = [_is_passive(_content(name)) for name in (one, other)]
        return is_passive[0] != is_passive[1]
    return _names_its_subject(one) != _names_its_subject(other)


def as_verb(name: str) -> Words:
    """
    >>> as_verb("hasOwner"), as_verb("founder of"), as_verb("has number")
    (('own', 'by'), ('found',), ())
    """
    words = _content(name)
    if not (words and words[1:] in ([], ["of"]) and wordnet.share_of_kind(words[0], "noun.person")):
        return ()
    # An author is a writer, and so writes.
    stems = (n[:-2] for n in (words[0], *sorted(wordnet.synonyms(words[0]))) if n[-2:] in _AGENT)
    forms = (form for stem in stems for form in (stem + "e", stem, _DOUBLED.sub("", stem)))
    verb = next(filter(wordnet.is_verb, forms), None)
    return ((verb,) if words[1:] else (verb, "by")) if verb else ()


def _names_its_subject(name: str) -> bool:
    """Whether it says what the subject is or does, and not what it has or undergoes."""
    words = _content(name)
    if words[-1:] == ["of"]:
        return True
    if not words or _words(name)[0] in ("has", "have") or _is_passive(words):
        return False
    first = words[0]
    return wordnet.is_verb_form(first) or (wordnet.is_verb(first) and not wordnet.is_noun(first))


def _is_passive(words: list[str]) -> bool:
    if words[-1:] == ["by"]:
        return True
    is_participle = words and wordnet.is_verb_form(words[0]) and not words[0].endswith(("s", "ing"))
    return bool(is_participle) and not _PREPOSITIONS.isdisjoint(words[1:2])


def _content(name: str) -> list[str]:
    return [word for word in _words(name) if word not in AUXILIARIES]


def _words(name: str) -> list[str]:
    """As they are written, since the normal form drops "of", "in" and a verb's last s."""
    return [word.lower() for word in _WORD.findall(name)]
