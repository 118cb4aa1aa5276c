from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from slhcat_kg.cli.options import SkipBadLines, StoreFolder, tell
from slhcat_kg.formats.display import abbreviated, printable
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import counted
from slhcat_kg.model.settings import DEFAULT_REJECTED, DEFAULT_STORE, MIN_FACT_CONFIDENCE

if TYPE_CHECKING:
    from slhcat_kg.enrich import Enrichment

_PATTERNS_LISTED = 10


def enrich(
    out: Annotated[
        list[Path],
        typer.Option(
            metavar="FILE",
            help="Write the new triples to this file, as .nt or .ttl. A .tsv or .csv also has "
            "the reasons. Repeatable.",
        ),
    ],
    facts: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FACTS]...",
            help="RDF files with known facts about some of the members. Without any, only types "
            "are added.",
        ),
    ] = None,
    axioms: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write the learned axioms to this file, as .ttl, .nt or .owl."
        ),
    ] = None,
    min_confidence: Annotated[
        float,
        typer.Option(
            min=0, max=1, help="Leave out types and facts whose confidence is lower than this."
        ),
    ] = MIN_FACT_CONFIDENCE,
    reject: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN=PROPERTY",
            help="Reject a pattern in this run and later ones, by adding it to the table of "
            "rejected patterns. Repeatable.",
        ),
    ] = None,
    rejected: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help=f"The table of rejected patterns. Default: {DEFAULT_REJECTED}"
        ),
    ] = None,
    graph: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Read known facts from a graph that is already in the store. Repeatable.",
        ),
    ] = None,
    skip_bad_lines: SkipBadLines = False,
    store: StoreFolder = DEFAULT_STORE,
) -> None:
    """Give the members of the aligned categories new types and facts."""
    from slhcat_kg.enrich import enrich
    from slhcat_kg.enrich.rejections import table_in_use
    from slhcat_kg.store import Store

    found = enrich(
        facts or (),
        out=out,
        axioms=axioms,
        store=Store(store),
        graphs=graph or (),
        min_confidence=min_confidence,
        rejected=rejected,
        reject=list(map(_rejection, reject or ())),
        skip_bad_lines=skip_bad_lines,
    )
    _summarise(found, table_in_use(rejected, bool(reject)), has_facts=bool(facts or graph))


def _rejection(text: str) -> tuple[str, str]:
    pattern, equals, name = text.rpartition("=")
    if not equals:
        hint = "write PATTERN=PROPERTY, as in 'people from {}=dbo:birthPlace'"
        raise InputError(f"--reject {text} names no property", hint=hint)
    return pattern, name


def _summarise(found: "Enrichment", rejected: Path | None, has_facts: bool) -> None:
    tell("")
    new = f"{counted(len(found.types), 'new type')} and {counted(len(found.facts), 'new fact')}"
    tell(f"Found {new} for {counted(found.members, 'member')}")
    if found.misfits:
        tell(f"Passed over {counted(found.misfits, 'membership')} where the member does not belong")
    if rejected:
        tell(printable(f"Left out {counted(found.rejected, 'axiom')} that {rejected} rejects"))
    if learned := [*found.axioms, *found.tendencies]:
        tendencies = f"{len(found.tendencies):,} more that hold only as a tendency"
        tell(f"Learned {counted(len(found.axioms), 'axiom')}, and {tendencies}")
        kinds = Counter(
            (one.pattern if one.basis == "pattern" else f"({one.basis})", one.property)
            for one in learned
        )
        for (pattern, iri), count in kinds.most_common(_PATTERNS_LISTED):
            tell(printable(f"{count:>11,}  {pattern} → {abbreviated(iri)}"))
    if not found.members:
        tell("The source has no members. Align it with a file of their dct:subject or rdf:type.")
    elif not found.described and has_facts:
        tell("No fact is about a member. The subjects of the facts must have the members' IRIs.")
    elif not found.described:
        tell("For more, name files of facts about some members, such as DBpedia's mappingbased-*.")
    elif not learned and not found.rejected:
        tell(
            "No axiom was learned: a pattern needs members with facts in three categories or more."
        )
