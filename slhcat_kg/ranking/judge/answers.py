"""The answers that a store keeps. They cost time or money, so they are no part of its cache."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.versions import require_format
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.prediction import Candidate
from slhcat_kg.ranking.judge.question import Question

FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE answers (model, key, subject, options, number, is_trial);
CREATE INDEX by_key ON answers (key);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Answer(NamedTuple):
    key: str  # of its question
    subject: str
    options: Sequence[Candidate]  # as they were shown, with what the ranker then believed
    number: int | None  # of the chosen option, from 1; 0 for none; None if it was unreadable
    is_trial: bool

    @property
    def choice(self) -> str | None:
        return self.options[self.number - 1].target if self.number else None


def key_of(question: Question) -> str:
    """Of all that is shown. A release that words the prompt anew need not ask again."""
    terms = [term[1:] for term in (question.subject, *question.options)]
    return hashlib.sha256(json.dumps([question.wants_equivalent, terms]).encode()).hexdigest()[:32]


class Answers:
    """Those of one model, in the order in which it gave them."""

    def __init__(self, path: Path, model: str) -> None:
        self._path, self._model = path, model

    def all(self) -> list[Answer]:
        return self._selected("")

    def to(self, key: str) -> Answer | None:
        return next(iter(self._selected("AND key = ?", key)), None)

    def keep(self, answer: Answer) -> None:
        row = self._model, *answer[:2], json.dumps(answer.options), *answer[3:]
        with self._opened() as file:
            file.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", row)

    def forget(self, answers: Iterable[Answer]) -> None:
        rows = [(self._model, answer.key) for answer in answers]
        with self._opened() as file:
            file.executemany("DELETE FROM answers WHERE model = ? AND key = ?", rows)

    def _selected(self, condition: str, *values: str) -> list[Answer]:
        if not self._path.exists():
            return []
        with self._opened() as file:
            query = f"SELECT * FROM answers WHERE model = ? {condition} ORDER BY rowid"
            rows = file.execute(query, [self._model, *values]).fetchall()
        return [
            Answer(key, subject, [*map(Candidate._make, json.loads(options))], number, bool(trial))
            for _, key, subject, options, number, trial in rows
        ]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path)) as file, file:
                [[version]] = file.execute("PRAGMA user_version")
                require_format("the judge's answers have", version, FORMAT_VERSION, self._path)
                if not version:
                    file.executescript(_SCHEMA)
                yield file
        except sqlite3.OperationalError as error:  # such as a full disk
            raise OSError(str(error)) from error
        except sqlite3.DatabaseError as error:
            problem, hint = f"the judge's answers are damaged: {error}", "delete them, to ask anew"
            raise InputError(problem, hint=hint, path=self._path) from error
