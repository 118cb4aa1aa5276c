"""Running a language model once per distinct text, here or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

from slhcat_kg.language.memo import Memo
from slhcat_kg.model.progress import track

Job: TypeAlias = Callable[[Sequence[str]], list[bytes]]  # workers must be able to import it
_BATCH = 512


class Workers(Protocol):
    def map(self, job: Job, batches: Sequence[Sequence[str]], /) -> Iterator[list[bytes]]: ...


@dataclass(frozen=True)
class Work:
    cache: Path | None = None  # a folder in which to remember the results
    workers: Workers | None = None

    def results(
        self, name: str, model: str, job: Job, texts: Iterable[str], description: str
    ) -> dict[str, bytes]:
        """`model` is a fingerprint. Texts of like length go together, so little is padded."""
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        if not distinct:
            return {}
        with Memo.opened(self.cache, name, model) as memo:
            found = memo.recall(distinct)
            new = [text for text in distinct if text not in found]
            batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
            done = self.workers.map(job, batches) if self.workers else map(job, batches)
            for batch, values in zip(batches, track(done, description, len(batches)), strict=True):
                pairs = dict(zip(batch, values, strict=True))
                memo.keep(pairs)
                found |= pairs
        return found
