"""The reports of `impact`, as tables for a spreadsheet or as JSON."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from slhcat_kg.formats.display import inert
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.risk import ChangeRisk, MappingRisk

_SUFFIXES = (".tsv", ".csv", ".json")
_OF_MAPPINGS = (
    *("subject_id", "predicate_id", "object_id", "subject_label", "object_label"),
    *("risk", "reason", "suggestion"),
)
_OF_CHANGES = ("entity", "label", "side", "kinds", "distance", "risk", "needs_attention")


def check_report(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        hint = f"use one of {', '.join(_SUFFIXES)}"
        raise InputError("the extension names no format for a report", hint=hint, path=path)


def write_mapping_risks(file: IO[bytes], path: Path, risks: Iterable[MappingRisk]) -> None:
    rows = (
        (
            *(row.mapping.spelling or row.mapping.statement),
            *(row.subject_label, row.object_label, row.risk, row.reason, row.suggestion),
        )
        for row in risks
    )
    write_rows(file, path, _OF_MAPPINGS, rows)


def write_change_risks(file: IO[bytes], path: Path, risks: Iterable[ChangeRisk]) -> None:
    rows = ([getattr(row, column) for column in _OF_CHANGES] for row in risks)
    write_rows(file, path, _OF_CHANGES, rows)


def write_rows(
    file: IO[bytes], path: Path, columns: Sequence[str], rows: Iterator[Sequence[Any]]
) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    if path.suffix.lower() == ".json":
        objects = [dict(zip(columns, row, strict=True)) for row in rows]
        print(json.dumps(objects, indent=2, ensure_ascii=False), file=text)
    else:
        separator = "," if path.suffix.lower() == ".csv" else "\t"
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(map(_cell, row) for row in rows)
    text.detach()


def _cell(value: Any) -> str:
    """On one line, so that `grep` and `cut` see whole rows."""
    match value:
        case str():
            return inert(" ".join(value.split()))
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.5f}"
        case tuple():
            return " ".join(value)
    return "" if value is None else str(value)
