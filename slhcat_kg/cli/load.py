from pathlib import Path
from typing import Annotated

import typer

from slhcat_kg.cli.options import (
    SkipBadLines,
    StoreFolder,
    counted,
    report,
    report_repairs,
)
from slhcat_kg.model.settings import DEFAULT_STORE


def load(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Turtle, N-Triples or RDF/XML, plain or as .gz, .bz2 or .xz."
        ),
    ],
    graph: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="One graph for all the files. Default: one for each."),
    ] = None,
    skip_bad_lines: SkipBadLines = False,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Load RDF files into the store, in place of what their graphs held."""
    from slhcat_kg.store import Store

    for record in Store(store).load(files, graph=graph, skip_bad_lines=skip_bad_lines):
        report_repairs(record.files)
        report(f"{record.iri} holds {counted(record.triples, 'triple')}")
