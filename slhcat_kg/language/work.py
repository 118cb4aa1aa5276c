"""Running a language model once per distinct text, here or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Protocol, TypeAlias

from slhcat_kg.model.fingerprints import fingerprint
from slhcat_kg.model.progress import track
from slhcat_kg.store.cache import Cache

Job: TypeAlias = Callable[[Sequence[str]], list[bytes]]  # workers must be able to import it
_BATCH = 512


class Workers(Protocol):
    def map(self, job: Job, batches: Sequence[Sequence[str]], /) -> Iterator[list[bytes]]: ...


@dataclass(frozen=True)
class Work:
    cache: Cache | None = None
    workers: Workers | None = None
    is_unwanted: Event = field(default_factory=Event)  # it stops the work of another thread

    def results(
        self, model: str, job: Job, texts: Iterable[str], description: str
    ) -> dict[str, bytes]:
        """`model` tells one model from another. Texts of like length go together, to pad little.

        Each batch is kept as it ends, so a killed run loses one at most.
        """
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        if not distinct:
            return {}
        prefix = fingerprint(module_of(job), model, description)
        kept = self.cache.recall(prefix + text for text in distinct) if self.cache else {}
        found = {key.removeprefix(prefix): value for key, value in kept.items()}
        new = [text for text in distinct if text not in found]
        batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
        done = self.workers.map(job, batches) if self.workers else map(job, batches)
        for batch, values in zip(batches, track(done, description, len(batches)), strict=True):
            found.update(zip(batch, values, strict=True))
            if self.cache:
                self.cache.keep({prefix + text: found[text] for text in batch})
            if self.is_unwanted.is_set():
                raise CancelledError
        return found


def module_of(job: Job) -> str:
    return (job.func if isinstance(job, partial) else job).__module__
