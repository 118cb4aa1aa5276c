"""A language model that answers the review queue's questions."""

from slhcat_kg.ranking.judge.judge import Judge
from slhcat_kg.ranking.judge.question import Question, Term, UnreadableError

__all__ = ["Judge", "Question", "Term", "UnreadableError"]
