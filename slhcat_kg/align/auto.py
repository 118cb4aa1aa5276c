"""The default method: names first, then context for the names that leave doubt."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from slhcat_kg.align.case import Case, Context, names_of
from slhcat_kg.align.evidence import gather
from slhcat_kg.align.lexicon.lookup import Entry
from slhcat_kg.align.names import decide_by_name
from slhcat_kg.align.weighing import weigh
from slhcat_kg.model.prediction import Decision, Status

_DOUBTFUL = 0.6  # a lexicon entry no surer than this gives way to evidence
_CLASSES_THAT_TEACH_A_HEAD = 2


def decide_automatically(context: Context) -> None:
    decide_by_name(context)
    _follow_own_labels(context)
    _follow_fields(context)

    unknown = context.undecided()
    doubtful = [case for case in context.cases.values() if _is_doubtful(case)]
    gather(context, unknown, "wordnet", "hypernyms", "neighbours", "inheritance", "siblings")
    gather(context, unknown + doubtful, "members")
    # Entity types are too weak to decide alone, so they are asked only about a proposed class.
    proposed = [case for case in unknown if any(found.target for found in case.evidence)]
    gather(context, [case for case in proposed if not case.evidence_from("members")], "ner")
    for case in unknown:
        case.decision = _refined(
            context, case, weigh(case.evidence, context.target, context.tables)
        )
    for case in doubtful:
        _reconsider(context, case)
    _teach_heads(context, unknown)


def _follow_own_labels(context: Context) -> None:
    cases = [c for c in context.cases.values() if c.phrases] if context.own_examples else []
    gather(context, cases, "labels")
    for case in cases:
        matched = [case.phrases.index(e.phrase) for e in case.evidence_from("lexicon", "exact")]
        for found in case.evidence_from("labels"):
            as_specific = case.phrases.index(found.phrase) <= min(
                matched, default=len(case.phrases)
            )
            # One label may be an exception; two that agree overrule the lexicon.
            if not matched or (as_specific and found.score > 0.7 and found.target != case.target):
                case.decision = Decision.following(found)


def _follow_fields(context: Context) -> None:
    cases = [c for c in context.cases.values() if c.decision and c.decision.method == "lexicon"]
    gather(context, cases, "field")
    for case in cases:
        for found in case.evidence_from("field"):
            case.decision = Decision.following(found)


def _is_doubtful(case: Case) -> bool:
    return bool(case.decision and case.decision.method == "lexicon") and any(
        found.score <= _DOUBTFUL for found in case.evidence_from("lexicon")
    )


def _reconsider(context: Context, case: Case) -> None:
    """Members may narrow a doubtful entry down, or overturn it."""
    if case.evidence_from("members"):
        decision = weigh(case.evidence, context.target, context.tables)
        if decision.target and decision.target != case.target:
            case.decision = decision


def _refined(context: Context, case: Case, decision: Decision) -> Decision:
    """The lexicon's rows about classes hold however a class was found: "Fictional gamblers"."""
    if context.lexicon is None or decision.target is None:
        return decision
    entry = context.lexicon.refine(case.name, Entry(decision.target, decision.confidence))
    if entry.target is None or entry.target == decision.target:
        return decision
    reason = f'{decision.reason}; with "{entry.cues[-1]}", that is {names_of([entry.target])}'
    return Decision(entry.target, min(decision.confidence, entry.confidence), "weighed", reason)


def _teach_heads(context: Context, cases: Sequence[Case]) -> None:
    """What context showed about an unknown head noun holds where it stands without context."""
    by_head = defaultdict(list)
    for case in cases:
        by_head[case.title.head].append(case)
    for head, alike in by_head.items():
        found = Counter(case.target for case in alike if case.target)
        for target, count in found.most_common(1):
            share = count / (found.total() + 1)
            if count >= _CLASSES_THAT_TEACH_A_HEAD and share > 0.5 and count * 4 >= len(alike):
                reason = f'{count} other classes with the head "{head}" were mapped there'
                for case in alike:
                    if case.decision and case.decision.status == Status.NO_EVIDENCE:
                        case.decision = Decision(target, round(0.7 * share, 2), "same-head", reason)
