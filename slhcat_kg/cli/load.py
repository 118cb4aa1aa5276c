from pathlib import Path
from typing import Annotated

import typer

from slhcat_kg.cli.options import (
    Prefixes,
    SkipBadLines,
    StoreFolder,
    UmlsSources,
    prefix_map,
    report,
    report_files,
)
from slhcat_kg.model.progress import counted
from slhcat_kg.model.settings import DEFAULT_STORE


def load(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="RDF, OBO, SSSOM, the Alignment format or MRCONSO.RRF, plain or compressed.",
        ),
    ],
    graph: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="One graph for all the files. Default: one for each."),
    ] = None,
    prefix: Prefixes = None,
    umls: UmlsSources = None,
    skip_bad_lines: SkipBadLines = False,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Load ontologies and mappings into the store, in place of what their graphs held."""
    from slhcat_kg.store import Store

    records = Store(store).load(
        files,
        graph=graph,
        skip_bad_lines=skip_bad_lines,
        prefixes=prefix_map(prefix),
        umls=umls or (),
    )
    for record in records:
        report_files(record.files)
        report(f"{record.iri} holds {counted(record.triples, 'triple')}")
