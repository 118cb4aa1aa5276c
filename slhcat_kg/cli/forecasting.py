"""The options that `impact` and `backtest` share."""

from collections.abc import Iterable
from typing import Annotated

import typer

from slhcat_kg.cli.options import names_in
from slhcat_kg.model.settings import Embedding, Forecasting, Link, Walker

Radius = Annotated[int, typer.Option(metavar="N", help="How many edges away still counts as near.")]
Edges = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KINDS", help=f"The edges that make neighbours. Default: {','.join(Link)}."
    ),
]
AlignmentName = Annotated[
    str,
    typer.Option("--alignment", metavar="NAME", help="The alignment's file name in a series."),
]
Dimensions = Annotated[int, typer.Option(min=1, max=4096, help="RDF2Vec: the size of a vector.")]
WalkLength = Annotated[int, typer.Option(min=1, max=64, help="RDF2Vec: the edges in a walk.")]
Walks = Annotated[int, typer.Option(min=1, max=1000, help="RDF2Vec: the walks from each entity.")]
WalkerName = Annotated[Walker, typer.Option(case_sensitive=False, help="RDF2Vec: what walks.")]


def forecasting(
    radius: int, edges: Iterable[str] | None, embedding: Embedding, seed: int
) -> Forecasting:
    return Forecasting(radius, names_in(edges) or Forecasting.links, embedding, seed)
