"""The tables that `align` writes beside its mappings: the candidates and the review queue."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.formats.own_files import require_replaceable
from slhcat_kg.formats.tables import candidates, queue
from slhcat_kg.formats.tables.writer import Rows, check_table_name
from slhcat_kg.model.errors import InputError
from slhcat_kg.ranking.queue import queue_of


class TableFiles(NamedTuple):
    candidates: Path | None
    queue: Path | None

    @property
    def paths(self) -> list[Path]:
        return [path for path in self if path]

    def check(self, others: Sequence[Path]) -> None:
        """Fail now if one could not be written later. `others` are the run's other files."""
        for number, path in enumerate(self.paths):
            check_table_name(path)
            if path.resolve() in map(Path.resolve, [*others, *self.paths[:number]]):
                hint = "choose another name"
                raise InputError("is also another file of this run", hint=hint, path=path)
            require_replaceable(path, others)
            queue.require_no_answers(path)

    def contents(self, alignment: Alignment) -> Mapping[Path, Rows]:
        predictions, labels = alignment.predictions, alignment.target_labels
        found: dict[Path, Rows] = {}
        if self.candidates:
            rows = candidates.candidate_rows(predictions, labels)
            found[self.candidates] = candidates.COLUMNS, rows
        if self.queue:
            items = (group.entries for group in queue_of(predictions))
            found[self.queue] = queue.COLUMNS, queue.queue_rows(items, labels)
        return found
