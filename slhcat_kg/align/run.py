"""One alignment, from input files to output files and the store."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from slhcat_kg.align.auto import decide_automatically
from slhcat_kg.align.case import Context, Tools, names_of
from slhcat_kg.align.evidence import SOURCES
from slhcat_kg.align.own_labels import OwnLabels
from slhcat_kg.align.provenance import recorded
from slhcat_kg.align.relations import mappings_of
from slhcat_kg.align.rules import decide_by_rules
from slhcat_kg.formats.alignment import Alignment
from slhcat_kg.formats.mapping_files import check_mapping_outputs
from slhcat_kg.model import bundled
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Decision, Unmapped
from slhcat_kg.model.progress import stage
from slhcat_kg.model.reading import LoadedFile, Reading
from slhcat_kg.model.settings import Method, Settings, Training
from slhcat_kg.store import Store
from slhcat_kg.store.catalog import Run, files_behind
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs import (
    FileName,
    RdfInput,
    as_file,
    one_or_many,
    plan_inputs,
    plan_ontology,
)
from slhcat_kg.store.provenance import described, files_of
from slhcat_kg.store.reader import find_graphs
from slhcat_kg.store.results import write_results
from slhcat_kg.store.target import load_target


def align(
    sources: RdfInput | Sequence[RdfInput] = (),
    target: RdfInput | None = None,
    *,
    out: FileName | Sequence[FileName] = (),
    store: Store | None = None,
    settings: Settings | None = None,
    graphs: Sequence[str] = (),
    skip_bad_lines: bool = False,
    base: str = Reading.base,
    skos: bool = False,
    save_model: FileName | None = None,
) -> Alignment:
    """Map each class of `sources`, and of the loaded `graphs`, to at most one class of `target`.

    Without a source the bundled example is aligned, and without a target the bundled DBpedia
    classes are used. If anything fails, the store and the files in `out` stay as they were.
    """
    store, settings = store or Store(), settings or Settings()
    reading = Reading(skip_bad_lines, base=base)
    _check(settings)
    with tempfile.TemporaryDirectory() as scratch:
        files = [as_file(s, Path(scratch), "source") for s in one_or_many(sources)]
        files = files or ([] if graphs else [bundled.EXAMPLE])
        target_file = as_file(
            bundled.DBPEDIA if target is None else target, Path(scratch), "target"
        )
        outputs = [Path(path) for path in one_or_many(out)]
        check_mapping_outputs(outputs, [*files, target_file])
        source_inputs, target_input = plan_inputs(files), plan_ontology(target_file, is_target=True)

        with store.writing() as writer:
            loaded = [
                iri for name in one_or_many(graphs) for iri in find_graphs(writer.catalog, name)
            ]
            check_mapping_outputs(outputs, files_behind(loaded))
            run = Run([given.graph for given in source_inputs] + loaded, target_input.graph)
            # All that can fail quickly comes before the source, which may take minutes to load.
            with stage("Loaded the target and the language models"):
                classes = load_target(target_file, reading)
                own_labels = settings.labels and OwnLabels(settings.labels, classes)
                tools = Tools.load(classes, settings)
                decide = _method(settings, tools, Path(save_model) if save_model else None)
            draft = writer.draft_with(
                [target_input, *source_inputs],
                reading,
                without=run.result_graphs,
            )
            draft.keep_as_earlier_snapshot()
            context = Context(Graphs(draft.workspace(), run.sources), tools, settings)
            if not context.source.labels:
                hint = "give the file that declares them, with owl:Class or skos:Concept"
                where = files[0] if len(files) == 1 else None
                raise InputError("the source has no classes to align", hint=hint, path=where)
            if own_labels:
                own_labels.apply(context)
            decide(context)
            _drop_the_uncertain(context)

            run = described(run, draft, recorded(settings))
            alignment = _alignment(context, run, files_of(run, draft))
            with stage("Stored the mappings and their evidence"):
                cases, mended = context.cases.values(), context.target.mended_edges
                write_results(draft, run, alignment.mappings, cases, mended)
            if outputs:
                with stage(f"Wrote {', '.join(map(str, outputs))}"):
                    alignment.write(*outputs, skos=skos)
            writer.publish(run)
    return alignment


def _alignment(context: Context, run: Run, files: Sequence[LoadedFile]) -> Alignment:
    mappings = mappings_of(context)
    labels = {iri: context.target.labels[iri] for iri in sorted({m.object for m in mappings})}
    labels |= {mapping.subject: context.source.labels[mapping.subject] for mapping in mappings}
    unmapped = {
        case.iri: Unmapped(case.decision.method)
        for case in context.cases.values()
        if case.decision and not case.target
    }
    return Alignment(mappings, unmapped, labels, run.annotations, files)


def _check(settings: Settings) -> None:
    if settings.method not in list(Method):
        hint = "the methods are " + ", ".join(Method)
        raise InputError(f"there is no method called {settings.method!r}", hint=hint)
    if settings.training.hint and settings.method != Method.PROMPT:
        raise InputError("only --method prompt takes a hint")
    if (rate := settings.training.learning_rate) is not None and not rate > 0:
        raise InputError("the learning rate must be above 0")
    if unknown := settings.without - SOURCES.keys():
        hint = "the sources are " + ", ".join(SOURCES)
        raise InputError(f"there is no source of evidence called {min(unknown)!r}", hint=hint)
    for name in ("near_exact", "similar", "min_confidence"):
        if not 0 <= getattr(settings, name) <= 1:
            raise InputError(f"{name.replace('_', '-')} must be from 0 to 1")


def _method(settings: Settings, tools: Tools, save_model: Path | None) -> Callable[[Context], None]:
    if settings.method in (Method.BERT, Method.PROMPT):
        from slhcat_kg.align.classifiers.method import Learner

        return Learner(settings, tools, save_model)
    if save_model or settings.training != Training():
        problem = f"--method {settings.method} trains no model, so training options do not apply"
        raise InputError(problem, hint="add --method bert or --method prompt")
    return decide_by_rules if settings.method == Method.RULES else decide_automatically


def _drop_the_uncertain(context: Context) -> None:
    for case in context.cases.values():
        decision = case.decision
        if decision and decision.target and decision.confidence < context.settings.min_confidence:
            reason = (
                f"{names_of([decision.target])} at {decision.confidence:.2f}: {decision.reason}"
            )
            case.decision = Decision.unmapped(Unmapped.LOW_CONFIDENCE, reason)
