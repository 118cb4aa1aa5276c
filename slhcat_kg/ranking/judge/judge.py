"""Who is asked, and how often."""

from collections.abc import Callable
from dataclasses import dataclass

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.settings import JUDGE_BUDGET, JUDGE_TIMEOUT
from slhcat_kg.ranking.judge.client import Server
from slhcat_kg.ranking.judge.question import Question


@dataclass(frozen=True)
class Judge:
    """`choose` gives the IRI of one of a question's options, or None if none fits.

    Without it nothing is asked, and the answers that the store has of `model` are used.
    Those count towards `budget`.
    """

    model: str
    choose: Callable[[Question], str | None] | None = None
    budget: int = JUDGE_BUDGET
    address: str = ""  # to tell the user

    def __post_init__(self) -> None:
        if not self.model.strip() or not self.model.isprintable():
            raise InputError("the judge's model needs a name of one line")
        if self.budget < 0:
            raise InputError("the judge's budget must be 0 or more")

    @classmethod
    def at(
        cls, url: str, model: str, budget: int = JUDGE_BUDGET, timeout: float = JUDGE_TIMEOUT
    ) -> "Judge":
        """A model on an OpenAI-compatible server. `timeout` is in seconds, for each request."""
        server = Server(url, model, timeout)
        return cls(model, server.choose, budget, server.host)
