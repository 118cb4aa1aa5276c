from typing import Annotated

import typer

from slhcat_kg.cli.options import Outputs, Skos, StoreFolder
from slhcat_kg.model.settings import DEFAULT_STORE


def export(
    out: Outputs,
    types: Annotated[
        bool,
        typer.Option(
            "--types",
            help="Add the members of the source's classes, each with its target classes as "
            "rdf:type.",
        ),
    ] = False,
    skos: Skos = False,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Write the latest run with both class hierarchies, to browse in Protégé."""
    from slhcat_kg.align import export
    from slhcat_kg.store import Store

    export(out, store=Store(store), types=types, skos=skos)
