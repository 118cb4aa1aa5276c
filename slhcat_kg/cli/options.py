"""Options and reports that several commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from slhcat_kg.store.catalog import LoadedFile


StoreFolder = Annotated[Path, typer.Option("--store", metavar="DIR", help="The store's folder.")]
Outputs = Annotated[
    list[Path],
    typer.Option("--out", metavar="FILE", help="A .ttl, .nt or .owl file to write. Repeatable."),
]
SkipBadLines = Annotated[
    bool,
    typer.Option(
        "--skip-bad-lines", help="Go on past malformed lines, in files with a triple to a line."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_LINES_LISTED = 20


def report(text: str) -> None:
    print(text, file=sys.stderr)


def report_repairs(files: Iterable["LoadedFile"]) -> None:
    for file in files:
        if file.encoded_iris:
            report(f"{file.name}: repaired {counted(file.encoded_iris, 'IRI')} by percent-encoding")
        if lines := file.skipped_lines:
            listed = ", ".join(map(str, lines[:_LINES_LISTED])) + ", …" * (
                len(lines) > _LINES_LISTED
            )
            report(f"{file.name}: skipped {counted(len(lines), 'bad line')} (line {listed})")


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"
