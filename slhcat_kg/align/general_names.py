"""Wikipedia's names without their places, dates and proper names, which only mislead a ranker."""

from collections import Counter
from collections.abc import Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language import wordnet
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.language.parser import is_common_word
from slhcat_kg.language.titles import Title

_NAMES_FOR_EACH_USE = 25_000  # in a large source, a rare phrase is not worth ranking by itself


def general_names(context: Context, cases: Sequence[Case]) -> list[str]:
    """For each class, the longest general phrase that is common enough or names a class."""
    phrases = [general_phrases(case.title) for case in cases]
    uses = Counter(phrase for some in phrases for phrase in some)
    least, known = len(cases) / _NAMES_FOR_EACH_USE, context.tables.by_name
    kept = {phrase for phrase, count in uses.items() if count >= least or name_key(phrase) in known}
    return [next(filter(kept.__contains__, some), some[-1]) for some in phrases]


def general_phrases(title: Title) -> tuple[str, ...]:
    """
    >>> from slhcat_kg.language.titles import read_title
    >>> general_phrases(read_title("1990s Peruvian Football League players from Lima"))
    ('football league player', 'league player', 'player')
    """
    modifiers = [word.lower() for word in title.modifiers[-2:] if is_plain(word)]
    phrases = [" ".join([*modifiers[start:], title.head]) for start in range(len(modifiers) + 1)]
    tail = [word for word in title.tail.split()[:3] if word != "the"]
    if tail[1:] and all(map(is_plain, tail[1:])):
        phrases.insert(0, " ".join([phrases[0], *tail]).lower())
    return tuple(phrases)


def is_plain(word: str) -> bool:
    return is_common_word(word) and not wordnet.is_proper_adjective(word.lower())
