import shlex
from pathlib import Path
from typing import Annotated

import typer

from slhcat_kg.cli.options import (
    Base,
    EndpointUrl,
    Prefixes,
    SkipBadLines,
    StoreFolder,
    Timeout,
    UmlsSources,
    UserAgent,
    prefix_map,
    tell,
)
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import counted
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import DEFAULT_DEPTH, DEFAULT_STORE, DEFAULT_TIMEOUT, USER_AGENT


def load(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="The ontologies, tables, lists or mappings to load. They may be compressed.",
        ),
    ] = None,
    graph: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Load all the files into the graph of this name. Default: each file gets its "
            "own graph.",
        ),
    ] = None,
    endpoint: EndpointUrl = None,
    root: Annotated[
        str | None,
        typer.Option(metavar="IRI", help="Load only what lies under this class or category."),
    ] = None,
    depth: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many levels to load under --root.")
    ] = DEFAULT_DEPTH,
    timeout: Timeout = DEFAULT_TIMEOUT,
    user_agent: UserAgent = USER_AGENT,
    base: Base = Reading.base,
    prefix: Prefixes = None,
    umls: UmlsSources = None,
    skip_bad_lines: SkipBadLines = False,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Load ontologies and mappings into the store, replacing any earlier copy."""
    from slhcat_kg.store import Endpoint, Store

    if bool(files) == bool(endpoint):
        raise InputError("give either files or --endpoint")
    if root:
        origin = Endpoint(endpoint, timeout, (), user_agent) if endpoint else files or []
        reading = Reading(skip_bad_lines, base=base)
        records = [
            Store(store).load_subtree(origin, root, depth=depth, graph=graph, reading=reading)
        ]
    elif files:
        records = Store(store).load(
            files,
            graph=graph,
            skip_bad_lines=skip_bad_lines,
            prefixes=prefix_map(prefix),
            umls=umls or (),
            base=base,
        )
    else:
        raise InputError("--endpoint needs --root", hint="for example --root Category:Lakes")
    for record in records:
        tell(f"{record.iri} holds {counted(record.triples, 'triple')}")
    if root:
        tell(f"Next: slhcat-kg align --graph {shlex.quote(records[0].iri)} --out mappings.ttl")
