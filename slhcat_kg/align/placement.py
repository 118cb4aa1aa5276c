"""A source's open classes on their way through the ranker's two rounds."""

import numpy as np

from slhcat_kg.align.case import Context
from slhcat_kg.align.conclusions import Conclusions
from slhcat_kg.align.evidence import gather
from slhcat_kg.align.problem import OF_NAMES, problem_of
from slhcat_kg.align.stated import share_by_head
from slhcat_kg.model.prediction import Decision, Evidence
from slhcat_kg.ranking.ranker import Ranker, Ranking
from slhcat_kg.ranking.weights import Calibration

_OF_MEMBERS = "members", "ner"
_PASSED_ON = 0.75  # a first candidate this likely counts as mapped, for the classes around it
_SURE, _DOUBTFUL = 0.9, 0.5
_MOST_SAMPLED, _MOST_RECOGNISED = 20_000, 5000  # classes, the least certain first


class Placement:
    def __init__(self, context: Context, lexicon_fits: bool) -> None:
        self._context, self.open = context, context.undecided()
        self._lexicon_fits = lexicon_fits
        problem, index = problem_of(context, self.open, lexicon_fits), context.index()
        answers = context.answers - set(context.tables.bookkeeping)
        allowed = np.array([iri in answers for iri in index.hierarchy.classes], bool)
        self.ranker = Ranker(problem, index, context.encoder, allowed, context.settings.without)

    def evidence_given(self, by_name: Ranking) -> list[list[Evidence]]:
        """What members and relatives say of each open class, given the likelier answers so far."""
        context, belief = self._context, {}
        for case, first in zip(self.open, self.ranker.candidates(by_name, 1), strict=False):
            iri, belief[case] = first[0] if first else (None, 0.0)
            is_likely = belief[case] >= _PASSED_ON
            case.decision = Decision(iri, belief[case], "", "") if is_likely else None
            case.evidence = case.evidence_from(*OF_NAMES, *_OF_MEMBERS)
        gather(context, self.open, "inheritance", "labels")
        gather(context, [case for case in self.open if not case.decision], "siblings")

        unread = [case for case in self.open if not case.evidence_from("members")]
        unread.sort(key=belief.__getitem__)
        gather(context, [c for c in unread[:_MOST_SAMPLED] if belief[c] < _SURE], "members")
        untyped = (c for c in unread[:_MOST_RECOGNISED] if not c.evidence_from(*_OF_MEMBERS))
        gather(context, [case for case in untyped if belief[case] < _DOUBTFUL], "ner")
        return [[e for e in case.evidence if e.source not in OF_NAMES] for case in self.open]

    def decide(self, ranking: Ranking, calibration: Calibration) -> None:
        if self._lexicon_fits:
            share_by_head(self.open)
        conclusions = Conclusions(self._context, calibration, self._lexicon_fits)
        for ranked in zip(
            self.open, self.ranker.candidates(ranking), ranking.reasons, strict=False
        ):
            conclusions.draw(*ranked)
