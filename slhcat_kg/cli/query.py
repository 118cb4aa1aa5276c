import sys
from typing import Annotated

import typer

from slhcat_kg.cli.options import EndpointUrl, StoreFolder, Timeout, UserAgent, pairs
from slhcat_kg.formats.display import table_lines
from slhcat_kg.formats.query_results import ResultFormat, write_results
from slhcat_kg.model.settings import DEFAULT_STORE, DEFAULT_TIMEOUT, USER_AGENT


def query(
    query: Annotated[
        str | None,
        typer.Argument(
            metavar="TEXT|FILE|NAME",
            help="The text of a SPARQL query, a file that holds one, or the name of a bundled "
            "query. Without an argument, the bundled queries are listed.",
        ),
    ] = None,
    graph: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Query this graph instead of the latest run: source, target, mappings, "
            "evidence, or a loaded file or graph. Repeatable.",
        ),
    ] = None,
    bind: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VARIABLE=VALUE",
            help="Give a variable of the query a value, as in class=dbo:Lake. Repeatable.",
        ),
    ] = None,
    form: Annotated[
        ResultFormat,
        typer.Option(
            "--format", help="The output format. With table, triples are printed as Turtle."
        ),
    ] = ResultFormat.TABLE,
    endpoint: EndpointUrl = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    user_agent: UserAgent = USER_AGENT,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Run a SPARQL query on the store, or on a remote endpoint."""
    from slhcat_kg.store import Endpoint, Store, query_endpoint
    from slhcat_kg.store.queries import named_queries, question_of

    if query is None:
        rows = [
            (name, question_of(path.read_text("utf-8"))) for name, path in named_queries().items()
        ]
        print(*table_lines(("name", "question"), rows), sep="\n")
        return
    given = pairs("--bind", bind, "VARIABLE=VALUE")
    bindings = {variable.lstrip("?"): value for variable, value in given.items()}
    if endpoint:
        remote = Endpoint(endpoint, timeout, graph or (), user_agent)
        write_results(query_endpoint(remote, query, bindings), form, sys.stdout.buffer)
        return
    with Store(store).query(query, graphs=graph or (), bindings=bindings) as results:
        write_results(results, form, sys.stdout.buffer)
