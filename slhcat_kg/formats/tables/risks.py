"""The reports of `impact`, as tables for a spreadsheet or as JSON."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

from slhcat_kg.formats.tables.writer import write_table
from slhcat_kg.model.risk import ChangeRisk, MappingRisk

_OF_MAPPINGS = (
    *("subject_id", "predicate_id", "object_id", "subject_label", "object_label"),
    *("risk", "reason", "suggestion"),
)
_OF_CHANGES = ("entity", "label", "side", "kinds", "distance", "risk", "needs_attention")


def write_mapping_risks(file: IO[bytes], path: Path, risks: Iterable[MappingRisk]) -> None:
    rows = (
        (
            *(row.mapping.spelling or row.mapping.statement),
            *(row.subject_label, row.object_label, row.risk, row.reason, row.suggestion),
        )
        for row in risks
    )
    write_table(file, path, _OF_MAPPINGS, rows)


def write_change_risks(file: IO[bytes], path: Path, risks: Iterable[ChangeRisk]) -> None:
    rows = ([getattr(row, column) for column in _OF_CHANGES] for row in risks)
    write_table(file, path, _OF_CHANGES, rows)
