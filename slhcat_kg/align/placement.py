"""A source's open classes as the ranker's problem, and its answers as their decisions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.evidence import gather
from slhcat_kg.align.evidence.inheritance import may_subsume
from slhcat_kg.align.evidence.types import OF_HEAD, OF_WORD
from slhcat_kg.align.general_names import general_names
from slhcat_kg.align.lexicon.lookup import Entry
from slhcat_kg.align.selection import select
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.language.parser import unparsed_phrases
from slhcat_kg.language.titles import read_title
from slhcat_kg.model.prediction import Candidate, Decision, Evidence, Status
from slhcat_kg.ranking.query import Answer, Problem, Query
from slhcat_kg.ranking.ranker import Ranker, Ranking
from slhcat_kg.ranking.weights import Calibration

_OF_NAMES = "lexicon", "exact", "wordnet", "hypernyms", "synonyms", "neighbours", OF_HEAD, OF_WORD
_OF_MEMBERS = "members", "ner"
_PASSED_ON = 0.75  # a first candidate this likely counts as mapped, for the classes around it
_SURE, _DOUBTFUL = 0.9, 0.5
_MOST_SAMPLED = 20_000  # classes whose members are read, the least certain first
_MOST_RELATIVES, _MOST_SYNONYMS = 10, 30


class Placement:
    def __init__(self, context: Context, is_settled_by_lexicon: bool) -> None:
        self._context, self.open = context, context.undecided()
        cases = list(context.cases.values())
        labelled = [case for case in cases if case.decision and case.decision.is_given]
        labelled += (outside := _outside_the_source(context, labelled))
        self._read_names([*self.open, *labelled], is_settled_by_lexicon)

        cases += outside
        self._numbers = {case: number for number, case in enumerate(cases)}
        parents = {c: [p for p in context.parents(c) if may_subsume(context, p, c)] for c in cases}
        problem = Problem(
            [[self._numbers[parent] for parent in parents[case]] for case in cases],
            [case.title.head for case in cases],
            self._queries([*self.open, *labelled], parents),
            self._answers(cases, set(labelled)),
        )
        index = context.index()
        answers = context.answers - set(context.tables.bookkeeping)
        allowed = np.array([iri in answers for iri in index.hierarchy.classes])
        self.ranker = Ranker(problem, index, context.encoder, allowed, context.settings.without)

    def evidence_given(self, ranking: Ranking) -> Mapping[int, Sequence[Evidence]]:
        """What members and relatives say, where the likelier answers so far are taken as right."""
        context, belief = self._context, {}
        for case, first in zip(self.open, self.ranker.candidates(ranking, 1), strict=False):
            iri, belief[case] = first[0] if first else (None, 0.0)
            case.decision = (
                Decision(iri, belief[case], "", "") if belief[case] >= _PASSED_ON else None
            )
            case.evidence = case.evidence_from(*_OF_NAMES, *_OF_MEMBERS)
        gather(context, self.open, "inheritance", "labels")
        gather(context, [case for case in self.open if not case.decision], "siblings")
        untyped = sorted(
            (c for c in self.open if not c.evidence_from("members")), key=belief.__getitem__
        )
        gather(context, [c for c in untyped[:_MOST_SAMPLED] if belief[c] < _SURE], "members")
        untyped = [
            case for case in untyped[: _MOST_SAMPLED // 4] if not case.evidence_from(*_OF_MEMBERS)
        ]
        gather(context, [case for case in untyped if belief[case] < _DOUBTFUL], "ner")
        return {
            self._numbers[case]: [found for found in case.evidence if found.source not in _OF_NAMES]
            for case in self.open
        }

    def decide(self, ranking: Ranking, calibration: Calibration) -> None:
        context, shared = self._context, cache(lambda candidates: candidates)

        @cache
        def decision(candidates: Sequence[Candidate], reasons: tuple[str, ...]) -> Decision:
            reason = "; ".join(dict.fromkeys(reasons)) or "it is the likeliest class"
            return select(candidates, context.target, context.tables.too_broad, calibration, reason)

        ranked = zip(self.open, self.ranker.candidates(ranking), ranking.reasons, strict=False)
        for case, candidates, reasons in ranked:
            case.candidates = shared(self._refined(case, candidates))
            case.decision = decision(case.candidates, tuple(self._worded(case, reasons)))
            named = context.tables.by_name.get(name_key(case.name))
            if self._is_too_general(case, named):
                case.candidates = _moved_first(case.candidates, named or "", case.target)
                case.decision = decision(case.candidates, ("it has the same name",))
            if not case.target and (
                said := [e for e in case.evidence_from("lexicon") if not e.target]
            ):
                case.decision = Decision.following(said[0])

    def _worded(self, case: Case, reasons: Sequence[str]) -> Iterator[str]:
        """Where a reason is the name of a source of evidence, what that source said."""
        first = case.candidates[0].target if case.candidates else ""
        for reason in reasons:
            said = case.evidence_from(reason)
            for_it = [
                e.reason for e in said if self._context.target.is_under(first, e.target or "")
            ]
            yield from for_it[:1] if said else [reason]

    def _is_too_general(self, case: Case, named: str | None) -> bool:
        """What bears the very name of a class is never merely put under one of its ancestors."""
        context = self._context
        is_allowed = named in context.answers and "exact" not in context.settings.without
        return is_allowed and case.target in context.target.ancestors[named or ""]

    def _read_names(self, cases: Sequence[Case], is_settled_by_lexicon: bool) -> None:
        context = self._context
        for case in cases:
            case.phrases = case.phrases or unparsed_phrases(case.title)
        if not context.settings.foreign_language:
            unread = [case for case in cases if not case.evidence_from("lexicon", "exact")]
            gather(context, unread, "lexicon", "exact")
            gather(context, cases, "wordnet", "hypernyms", "types")
            gather(context, cases if is_settled_by_lexicon else [], "neighbours", "synonyms")

    def _queries(
        self, cases: Sequence[Case], parents: Mapping[Case, Sequence[Case]]
    ) -> dict[int, Query]:
        context, without = self._context, self._context.settings.without
        synonyms = (
            {}
            if "synonyms" in without or context.settings.foreign_language
            else context.source.synonyms
        )
        # Wikipedia has too many names to rank each, so those that say the same are ranked as one.
        are_distinct = not context.is_wikipedia and "inheritance" not in without
        children = defaultdict(list)
        for child, above in parents.items() if are_distinct else ():
            for parent in above:
                children[parent].append(child)
        names = general_names(context, cases) if context.is_wikipedia else [c.name for c in cases]
        bare = cache(lambda found: found._replace(reason="", phrase=""))
        return {
            self._numbers[case]: Query(
                name,
                tuple(synonyms.get(case.iri, ())[:_MOST_SYNONYMS]),
                tuple(parent.name for parent in parents[case][: _MOST_RELATIVES * are_distinct]),
                tuple(child.name for child in children.get(case, ())[:_MOST_RELATIVES]),
                tuple(map(bare, case.evidence_from(*_OF_NAMES))),
            )
            for case, name in zip(cases, names, strict=True)
        }

    def _answers(self, cases: Sequence[Case], labelled: set[Case]) -> dict[int, Answer]:
        return {
            self._numbers[case]: Answer(
                case.target, case.decision.confidence or 1, case in labelled
            )
            for case in cases
            if case.decision
            and (case.target or case in labelled or case.decision.status is Status.NO_CLASS)
        }

    def _refined(self, case: Case, candidates: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
        """The lexicon's rows about classes hold however a class was found: "Fictional gamblers"."""
        lexicon = self._context.lexicon
        if lexicon is None or not candidates:
            return candidates
        entry = lexicon.refine(case.name, Entry(*candidates[0]))
        if entry.target == candidates[0].target or entry.target not in self._context.answers:
            return candidates
        return _moved_first(candidates, entry.target, candidates[0].target)


def _moved_first(
    candidates: Sequence[Candidate], iri: str, in_place_of: str | None
) -> tuple[Candidate, ...]:
    """It takes over the belief in the other class, and in any that led."""
    taken = {iri, in_place_of, candidates[0].target}
    belief = round(sum(one.probability for one in candidates if one.target in taken), 3)
    return Candidate(iri, belief), *(one for one in candidates if one.target not in taken)


def _outside_the_source(context: Context, labelled: Sequence[Case]) -> list[Case]:
    """Labels on other names teach as well."""
    names = {name_key(case.name) for case in labelled}
    return [
        Case("", name, read_title(name), decision=Decision.of(Status.LABELLED, target, 1.0, ""))
        for name, target in ((one.name, one.target) for one in context.own_examples)
        if name_key(name) not in names
    ]
