from pathlib import Path
from typing import Annotated

import typer

from slhcat_kg.cli.options import StoreFolder
from slhcat_kg.model.settings import DEFAULT_DECISIONS, DEFAULT_PORT, DEFAULT_STORE, DEFAULT_TIMEOUT


def serve(
    port: Annotated[
        int,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            help="The port to listen on, at 127.0.0.1. With 0, a free one is chosen.",
        ),
    ] = DEFAULT_PORT,
    decisions: Annotated[
        Path, typer.Option(metavar="FILE", help="The SSSOM file that verdicts are saved to.")
    ] = DEFAULT_DECISIONS,
    timeout: Annotated[
        float,
        typer.Option(
            min=1, max=86400, metavar="SECONDS", help="The time limit for each SPARQL query."
        ),
    ] = DEFAULT_TIMEOUT,
    no_token: Annotated[
        bool,
        typer.Option(
            "--no-token",
            help="Ask for no token, so that every user and program on this machine has access.",
        ),
    ] = False,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Review the latest run in a browser, with a SPARQL endpoint at /sparql."""
    from slhcat_kg.review import serve
    from slhcat_kg.store import Store

    serve(Store(store), decisions=decisions, port=port, timeout=timeout, token=not no_token)
