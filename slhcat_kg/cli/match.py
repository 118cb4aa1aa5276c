from pathlib import Path
from typing import Annotated

import typer

from slhcat_kg.cli.options import (
    Base,
    DecisionsFile,
    JudgeBudget,
    JudgeModel,
    JudgeTimeout,
    JudgeUrl,
    Namespaces,
    Outputs,
    ReportFile,
    SkipBadLines,
    Skos,
    StoreFolder,
    judge_of,
    mention_unused_decisions,
    reporter,
)
from slhcat_kg.cli.summary import summarise
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import DEFAULT_STORE, Matching


def match(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE", help="The first ontology, as RDF, OBO, a table or a list."
        ),
    ],
    target: Annotated[
        Path,
        typer.Argument(
            metavar="TARGET",
            help="The second ontology, which should be about as detailed as the first.",
        ),
    ],
    out: Outputs,
    decisions: DecisionsFile = None,
    judge: JudgeUrl = None,
    judge_model: JudgeModel = None,
    judge_budget: JudgeBudget = None,
    judge_timeout: JudgeTimeout = None,
    report: ReportFile = None,
    one_to_one: Annotated[
        bool,
        typer.Option(
            "--one-to-one",
            help="Give each class at most one partner, even if a second is nearly as likely.",
        ),
    ] = False,
    min_confidence: Annotated[
        float, typer.Option(help="Leave out pairs whose confidence is lower than this.")
    ] = Matching.threshold,
    namespace: Namespaces = None,
    with_imports: Annotated[
        bool, typer.Option("--with-imports", help="Match the terms of imported ontologies too.")
    ] = False,
    skos: Skos = False,
    base: Base = Reading.base,
    skip_bad_lines: SkipBadLines = False,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Find the equivalent classes and properties of two ontologies."""
    from slhcat_kg.match import match
    from slhcat_kg.store import Store

    write_report = reporter(report, source, target, decisions)
    alignment = match(
        source,
        target,
        out=out,
        store=Store(store),
        settings=Matching(min_confidence, one_to_one, tuple(namespace or ()), with_imports),
        reading=Reading(skip_bad_lines, base=base),
        skos=skos,
        decisions=decisions,
        judge=judge_of(judge, judge_model, judge_budget, judge_timeout),
    )
    write_report(alignment)
    mention_unused_decisions(decisions, store, *out)
    summarise(alignment)
