"""The names that `auto` need not rank, since a lexicon was written for such names."""

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.evidence import gather
from slhcat_kg.align.names import decide_by_tables, reopen_compounds
from slhcat_kg.language import wordnet
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.model.prediction import Decision

_GUESS = 0.6  # an entry no surer than this is ranked if members contradict it
_COVERAGE = 0.75  # of the head nouns; the lexicon knows nine in ten of Wikipedia's


def lexicon_fits(context: Context) -> bool:
    """The bundled one was written for Wikipedia's categories under DBpedia."""
    if context.lexicon is None or context.settings.lexicon:
        return context.lexicon is not None
    if context.tables.bridge.classes or not context.lexicon.phrases:
        return False
    heads = (name_key(case.title.head) for case in context.cases.values())
    enough = _COVERAGE * len(context.cases)
    return context.is_wikipedia or sum(head in context.lexicon.keys for head in heads) >= enough


def settle_by_lexicon(context: Context) -> None:
    cases = context.undecided()
    decide_by_tables(context)
    reopen_compounds(context)
    for case in () if context.is_wikipedia else cases:
        is_sure = (
            case.evidence_from("lexicon")
            if context.settings.lexicon
            else not _is_plain_compound(context, case)
        )
        case.decision = case.decision if is_sure else None
    _follow_own_labels(context, cases)
    gather(context, [case for case in cases if _follows_entry(case)], "field")
    for case in cases:
        for found in case.evidence_from("field"):
            case.decision = Decision.following(found)

    guessed = [
        c for c in cases if _follows_entry(c) and c.evidence_from("lexicon")[0].score <= _GUESS
    ]
    gather(context, guessed, "members")
    for case in guessed:
        found = (evidence.target or "" for evidence in case.evidence_from("members"))
        own, is_under = case.target or "", context.target.is_under
        if not all(is_under(own, iri) or is_under(iri, own) for iri in found):
            case.decision = None


def _is_plain_compound(context: Context, case: Case) -> bool:
    """Outside Wikipedia, "Baseball bats" and "Toy trains" are not what their head nouns say."""
    word = "".join(case.title.modifiers[-1:])
    is_noun = wordnet.is_common_noun(word.lower()) and not wordnet.is_adjective(word.lower())
    entry = context.lexicon and context.lexicon.look_up(case.name, case.phrases)
    phrases = {found.phrase for found in case.evidence_from("lexicon", "exact")}
    is_matched = phrases != {case.title.head} or (entry and entry.cues)
    return is_noun and bool(case.target) and not is_matched


def _follows_entry(case: Case) -> bool:
    return any(
        case.target and case.target == entry.target for entry in case.evidence_from("lexicon")
    )


def _follow_own_labels(context: Context, cases: list[Case]) -> None:
    gather(context, cases if context.own_examples else [], "labels")
    for case in cases if context.own_examples else ():
        matched = [
            case.phrases.index(e.phrase) for e in case.evidence_from("lexicon", "exact") if e.phrase
        ]
        for found in case.evidence_from("labels"):
            is_as_specific = case.phrases.index(found.phrase) <= min(
                matched, default=len(case.phrases)
            )
            # One label may be an exception; two that agree overrule the lexicon.
            if not matched or (
                is_as_specific and found.score > 0.7 and found.target != case.target
            ):
                case.decision = Decision.following(found)
