import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from slhcat_kg.cli.options import (
    AsJson,
    Base,
    Prefixes,
    SkipBadLines,
    StoreFolder,
    Targets,
    UmlsSources,
    prefix_map,
    tell,
)
from slhcat_kg.formats.display import table_lines
from slhcat_kg.model import bundled
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import DEFAULT_STORE


def check(
    mappings: Annotated[Path, typer.Argument(metavar="MAPPINGS", help="In any format.")],
    source: Annotated[Path, typer.Option(metavar="FILE", help="One of their ontologies.")],
    target: Targets = None,
    reasoner: Annotated[
        bool, typer.Option("--reasoner", help="Also run HermiT, which needs Java.")
    ] = False,
    as_json: AsJson = False,
    base: Base = Reading.base,
    prefix: Prefixes = None,
    umls: UmlsSources = None,
    skip_bad_lines: SkipBadLines = False,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Find dangling ends, clashes and collapsed classes.

    The exit status is 1 if the mappings bring a fault that the ontologies alone do not have.
    """
    from slhcat_kg.match import check
    from slhcat_kg.store import Store

    faults = check(
        mappings,
        source=source,
        target=target or bundled.DBPEDIA,
        reasoner=reasoner,
        store=Store(store),
        reading=Reading(skip_bad_lines, prefix_map(prefix), umls or (), base=base),
    )
    if as_json:
        print(json.dumps(list(map(asdict, faults)), indent=2, ensure_ascii=False))
    elif faults:
        rows = ((f.kind, "mappings" if f.is_new else "ontologies", f.reason) for f in faults)
        print(*table_lines(("fault", "due to", "what"), rows), sep="\n")
    for is_new, heading in (True, "New faults"), (False, "Faults that the ontologies had already"):
        counts = Counter(fault.kind for fault in faults if fault.is_new == is_new)
        if counts or is_new:
            tell(f"{heading}: {', '.join(f'{n:,} {kind}' for kind, n in counts.items()) or 'none'}")
    if any(fault.is_new for fault in faults):
        raise typer.Exit(1)
