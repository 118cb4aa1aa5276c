"""Working the review queue with a judge. After each round, the answers order the queue anew."""

from collections.abc import Callable, Container, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import islice, pairwise
from math import ceil
from operator import itemgetter
from pathlib import Path

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.prediction import Candidate, Prediction, Status
from slhcat_kg.model.progress import counted, log, quietly, stage, track
from slhcat_kg.ranking.judge import trial
from slhcat_kg.ranking.judge.answers import Answer, Answers, key_of
from slhcat_kg.ranking.judge.judge import Judge
from slhcat_kg.ranking.judge.prompt import messages_of
from slhcat_kg.ranking.judge.question import Question, Questions, UnreadableError, shuffled
from slhcat_kg.ranking.judge.weighing import Opinion, weighed
from slhcat_kg.ranking.queue import queue_of

ROUNDS = 4
_UNREADABLE_IN_A_ROW = 5
_OPEN = Status.PREDICTED, Status.NO_EVIDENCE, Status.CLASH, Status.TAKEN
_ANOTHER_MODEL = "choose a stronger --judge-model, or leave out the judge"


@dataclass(frozen=True)
class Task:
    """A run, as far as a judge needs it."""

    questions: Questions
    allowed: Set[str]  # the classes that may be answers
    predictions: Sequence[Prediction]  # before any answer
    decided: Container[str]  # the classes that have a person's verdict
    revised: Callable[[Sequence[Opinion]], Sequence[Prediction]]
    seed: int = 0


def consult(judge: Judge, task: Task, path: Path) -> list[Opinion]:
    """`path` keeps the answers. Those that still fit are used first, and the rest asked for."""
    session = _Session(judge, task, Answers(path, judge.model))
    session.work()
    opinions = session.opinions()
    _report(judge.model, session, opinions)
    return opinions


class _Session:
    def __init__(self, judge: Judge, task: Task, kept: Answers) -> None:
        self._judge, self._task, self._kept = judge, task, kept
        self._first = {one.iri: one for one in task.predictions}
        self._open = {one.iri for one in task.predictions if self._is_open(one)}
        self.asked = 0
        self.answers: dict[str, Answer] = {}
        earlier = kept.all()
        for answer in filter(self._fits, earlier):
            self.answers.setdefault(answer.subject, answer)
        if not judge.choose and not earlier:
            hint = "add --judge URL to ask it, or name a SOURCE to start afresh"
            raise InputError(f"the store has no answers of the judge {judge.model}", hint=hint)
        self.lapsed = len({a.subject for a in earlier} & self._open - self.answers.keys())
        askable = len(self._open | self.answers.keys())
        self._total = min(judge.budget, askable) if judge.choose else 0

    def opinions(self, count: int | None = None) -> list[Opinion]:
        """Of the first answers."""
        answers, target = list(self.answers.values())[:count], self._task.questions.target
        opinions = weighed(answers, self._judge.model, target.is_under)
        return [one for one in opinions if one.iri in self._open]

    def work(self) -> None:
        """A run that was stopped takes up its round again, and so ends as it would have."""
        tried = self._try_out()
        ends = [tried + ceil((self._total - tried) * n / ROUNDS) for n in range(ROUNDS + 1)]
        for number, (start, end) in enumerate(pairwise(ends), 1):
            if (wanted := end - len(self.answers)) > 0:
                with stage(f"Worked the queue with {self._judge.model}, round {number}"):
                    with quietly():
                        predictions = self._task.revised(self.opinions(start))
                    self._ask_all(list(islice(self._queue(predictions), wanted)))

    def _try_out(self) -> int:
        def given() -> list[Answer]:
            return [answer for answer in self.answers.values() if answer.is_trial]

        size = trial.trial_size(self._judge.budget)
        wanted = min(size - len(given()), self._total - len(self.answers))
        if wanted > 0:
            task = self._task
            predictions = (one for one in task.predictions if one.iri in self._open)
            easy = trial.easy_ones(predictions, task.allowed, size, task.seed)
            self._ask_all([one for one in easy if one.iri not in self.answers][:wanted], True)
        if trial.is_failed(answers := given()):
            score = f"{trial.passed(answers)} of {len(answers)}"
            raise self._unfit(f"chose the plain answer in only {score} easy questions", answers)
        return len(answers)

    def _queue(self, predictions: Sequence[Prediction]) -> Iterator[Prediction]:
        """Every item is asked about once, before any is asked about again."""
        groups = (group.entries for group in queue_of(predictions))
        for _, one in sorted(
            (pair for group in groups for pair in enumerate(group)), key=itemgetter(0)
        ):
            if one.iri in self._open and one.iri not in self.answers and self._is_open(one):
                yield one

    def _is_open(self, one: Prediction) -> bool:
        return one.status in _OPEN and one.iri not in self._task.decided and bool(self._listed(one))

    def _listed(self, one: Prediction) -> dict[str, float]:
        return {iri: chance for iri, chance in one.candidates if iri in self._task.allowed}

    def _fits(self, answer: Answer) -> bool:
        """Verdicts move candidates about. An answer lapses only if it missed something."""
        one, options = self._first.get(answer.subject), [c.target for c in answer.options]
        if one is None or not self._task.allowed >= set(options):
            return False
        if one.iri in self._open and next(iter(self._listed(one))) not in options:
            return False
        return key_of(self._task.questions.about(one.iri, one.label, options)) == answer.key

    def _ask_all(self, predictions: Sequence[Prediction], is_trial: bool = False) -> None:
        for one in track(predictions, "Asking the judge"):
            untaught = next(iter(self._listed(self._first[one.iri])))
            beliefs = {untaught: 0.0} | self._listed(one)
            order = shuffled(list(beliefs), one.label, self._task.seed)
            question = self._task.questions.about(one.iri, one.label, order)
            same = self._kept.to(key := key_of(question))
            number = same.number if same else self._ask(question)
            options = [Candidate(iri, beliefs[iri]) for iri in order]
            self.answers[one.iri] = answer = Answer(key, one.iri, options, number, is_trial)
            self._kept.keep(answer)
            self._require_sense()

    def _ask(self, question: Question) -> int | None:
        assert self._judge.choose
        if not self.asked:
            self._announce(question)
        self.asked += 1
        try:
            choice = self._judge.choose(question)
        except UnreadableError:
            return None
        options = [None, *(term.iri for term in question.options)]
        return options.index(choice) if choice in options else None

    def _announce(self, first: Question) -> None:
        judge, most = self._judge, self._total - len(self.answers)
        size = sum(len(message["content"]) for message in messages_of(first))
        log.warning(
            "Sending up to %s to %s%s, about %s in all. Each has a class's name, parents, "
            "children, synonyms and definition, and its candidates' names and parents",
            counted(most, "question"),
            judge.model,
            judge.address and f" at {judge.address}",
            counted(round(size * most, -2), "character"),
        )

    def _require_sense(self) -> None:
        last = list(islice(reversed(self.answers.values()), _UNREADABLE_IN_A_ROW))
        is_enough = len(last) == min(_UNREADABLE_IN_A_ROW, self._total)
        if is_enough and all(answer.number is None for answer in last):
            problem = f"named none of the options in its last {counted(len(last), 'answer')}"
            raise self._unfit(problem, last)

    def _unfit(self, problem: str, answers: Sequence[Answer]) -> InputError:
        """They are asked again next time, when the server may have been mended."""
        self._kept.forget(answers)
        return InputError(f"the judge {self._judge.model} {problem}", hint=_ANOTHER_MODEL)


def _report(model: str, session: _Session, opinions: Sequence[Opinion]) -> None:
    answers = session.answers.values()
    unreadable = sum(answer.number is None for answer in answers)
    followed = sum(one.is_followed for one in opinions)
    counts = {
        "believed": followed,
        "too unlikely": len(opinions) - followed,
        "unreadable": unreadable,
        "overruled": len(answers) - unreadable - len(opinions),
    }
    said = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    log.info("%s of %s (%s new)%s", counted(len(answers), "answer"), model, session.asked, said)
    if counts["too unlikely"] + unreadable > followed:
        log.warning("Most answers of %s are no better than guesses: %s", model, _ANOTHER_MODEL)
    if session.lapsed:
        lapsed = counted(session.lapsed, "earlier answer")
        log.warning("Left out %s of %s, as the names or candidates have changed", lapsed, model)
