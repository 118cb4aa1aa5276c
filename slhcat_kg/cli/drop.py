from typing import Annotated

import typer

from slhcat_kg.cli.options import StoreFolder, tell
from slhcat_kg.formats.display import printable, table_lines
from slhcat_kg.model.settings import DEFAULT_STORE


def drop(
    graphs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="GRAPH",
            help="A loaded file or graph, or a run. Name a run by its key, or by one of its "
            "graphs, such as mappings. Without an argument, the graphs and runs are listed.",
        ),
    ] = None,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Remove graphs and runs from the store, and free their disk space.

    Removing a graph also removes the runs that read it. No file outside the store is touched.
    """
    from slhcat_kg.store import Store
    from slhcat_kg.store.dropping import contents

    opened = Store(store)
    if not graphs:
        with opened.reading() as reader:
            print(*table_lines(("name", "content"), contents(reader.catalog)), sep="\n")
        return
    before = opened.size()
    for iri in opened.drop(graphs):
        tell(f"Dropped {printable(iri)}")
    tell(f"The store takes {opened.size() / 1e6:,.1f} MB, and took {before / 1e6:,.1f} MB")
