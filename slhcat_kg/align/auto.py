"""The default method: rank candidates for each name, and write what is likely enough."""

from slhcat_kg.align.case import Context
from slhcat_kg.align.languages import require_english
from slhcat_kg.align.names import set_aside
from slhcat_kg.align.placement import Placement
from slhcat_kg.align.settling import lexicon_fits, settle_by_lexicon
from slhcat_kg.model.prediction import Decision, Example, Status
from slhcat_kg.model.progress import counted, stage
from slhcat_kg.ranking.teaching import teaching_of
from slhcat_kg.ranking.weights import shipped


def decide_automatically(context: Context) -> None:
    if not (context.settings.language or context.settings.lexicon or context.is_wikipedia):
        require_english(context.source, context.target)
    if placement := open_placement(context):
        ranker, weights = placement.ranker, shipped()
        with stage(f"Ranked candidates for {counted(len(placement.open), 'name')}"):
            teaching = teaching_of(ranker, weights.by_name, context.settings.seed)
            network = teaching.first_network() if teaching else weights.by_name
            by_name = ranker.by_name(network, ranker.shortlists())
        shortlists = ranker.context_shortlists(by_name, placement.evidence_given(by_name))
        with stage("Ranked them again in context, and chose"):
            ranking = ranker.again(weights.in_context, shortlists, by_name)
            if teaching:
                ranking = teaching.from_labels(weights.from_labels, by_name, ranking)
            placement.decide(
                ranking,
                weights.across_languages if is_across_languages(context) else weights.calibration,
            )


def is_across_languages(context: Context) -> bool:
    """Whether the source's names are in another language than most of the target's."""
    named = context.tables.in_language
    return bool(context.settings.foreign_language) and named * 2 < len(context.target.labels)


def open_placement(context: Context) -> Placement | None:
    """Settles what needs no ranking. None if that is all."""
    set_aside(context)
    if fits := lexicon_fits(context):
        settle_by_lexicon(context)
    for iri, target in context.verdicts.items():
        context.cases[iri].decision = Decision.of(Status.ACCEPTED, target, 1.0, "")
        if target:  # "no class" says nothing of its namesakes
            context.own_examples.append(Example(context.cases[iri].name, target))
    for iri, decision in context.judged.items():
        context.cases[iri].decision = decision
    return Placement(context, fits) if context.undecided() else None
