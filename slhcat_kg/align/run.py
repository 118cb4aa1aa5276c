"""One alignment, from input files to output files and the store."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from slhcat_kg.align import memory
from slhcat_kg.align.curation import curated
from slhcat_kg.align.evidence import SOURCES
from slhcat_kg.align.faults import without_faults
from slhcat_kg.align.predictor import Predictor
from slhcat_kg.align.provenance import recorded
from slhcat_kg.align.request import Request
from slhcat_kg.align.rerun import request_without_source
from slhcat_kg.align.storing import store_findings
from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.formats.mappings.files import check_mapping_outputs
from slhcat_kg.language.cluster import Cluster
from slhcat_kg.language.work import Work
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.fingerprints import fingerprint
from slhcat_kg.model.hierarchy import Target
from slhcat_kg.model.progress import counted, stage
from slhcat_kg.model.settings import Method, Settings, Training
from slhcat_kg.model.verdicts import report_unused
from slhcat_kg.store import Store
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.draft import Draft
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs.origins import Origins
from slhcat_kg.store.inputs.plan import (
    FileName,
    RdfInput,
    as_file,
    one_or_many,
    plan_inputs,
    plan_ontology,
)
from slhcat_kg.store.inputs.table_bases import require_apart
from slhcat_kg.store.provenance import described, files_of
from slhcat_kg.store.reader import find_graphs
from slhcat_kg.store.target import load_target, read_target


def align(
    sources: RdfInput | Sequence[RdfInput] = (),
    target: RdfInput | None = None,
    *,
    out: FileName | Sequence[FileName] = (),
    store: Store | None = None,
    settings: Settings | None = None,
    graphs: Sequence[str] = (),
    skip_bad_lines: bool | None = None,
    base: str | None = None,
    skos: bool | None = None,
    save_model: FileName | None = None,
    scheduler: str | None = None,
    decisions: FileName | None = None,
) -> Alignment:
    """Map each class of `sources`, and of the loaded `graphs`, to at most one class of `target`.

    Without either, the store's latest alignment is run again, with its own values for the
    arguments that are None. Only a store without one gets the bundled example. The default target
    is the bundled DBpedia classes. If anything fails, the store's graphs and the files in `out`
    stay as they were. `scheduler` is the address of a Dask cluster for the language work, and
    `decisions` an SSSOM file of a curator's verdicts.
    """
    store, outputs = store or Store(), [Path(path) for path in one_or_many(out)]
    with tempfile.TemporaryDirectory() as scratch:
        files = [as_file(source, Path(scratch), "source") for source in one_or_many(sources)]
        options: dict[str, Any] = {
            "target": None if target is None else as_file(target, Path(scratch), "target"),
            "decisions": Path(decisions) if decisions else None,
            "settings": settings,
            "base": base,
            "skip_bad_lines": skip_bad_lines,
            "skos": skos,
        }
        given = {name: value for name, value in options.items() if value is not None}
        if files or graphs:
            request = Request(files, one_or_many(graphs), **given)
            check_mapping_outputs(outputs, request.paths())
        else:
            request = request_without_source(store, given, outputs)
        _check(request.settings, saves=bool(save_model))
        return _run(request, store, outputs, save_model, scheduler)


def _run(
    request: Request,
    store: Store,
    outputs: Sequence[Path],
    save_model: FileName | None,
    scheduler: str | None,
) -> Alignment:
    settings, reading, target = request.settings, request.reading, request.target
    verdicts = Decisions.read(request.decisions) if request.decisions else None
    source_inputs = plan_inputs(request.files)
    target_inputs = [plan_ontology(target, is_target=True)] if isinstance(target, Path) else []
    inputs = [*target_inputs, *source_inputs]

    with store.writing() as writer, Cluster.at(scheduler) as cluster:
        loaded = [iri for name in request.graphs for iri in find_graphs(writer.catalog, name)]
        Origins(store, writer.catalog).protect(outputs, loaded)
        run = Run(
            [given.graph for given in source_inputs] + loaded,
            target_inputs[0].graph if target_inputs else str(target),
            invocation=request.invocation(store.folder, inputs),
        )
        stored = loaded if target_inputs else [*loaded, run.target]
        contents = [given.content(reading) for given in inputs]
        contents += [writer.catalog.graphs[iri].revision for iri in stored]
        key = memory.key_of(contents, settings)
        findings = None if save_model else memory.recall(store.cache, key)
        if findings is None:
            # All that can fail quickly comes before the source, which may take minutes to load.
            work = Work(store.cache, cluster)
            decider = Predictor(partial(_target_of, request, store), settings, work, save_model)
            key = memory.key_of(contents, settings)  # a model may have been downloaded

        afterwards = settings.min_confidence, verdicts and (verdicts.sha256, verdicts.prefixes)
        revision = fingerprint(key, afterwards) if any(afterwards) else key
        is_stored = findings is not None and writer.revision_of(run.result_graphs) == revision
        # Leaving the old results out can be costly, and they may only need amending.
        keeps_results = is_stored or writer.holds(inputs, reading)
        draft = writer.draft_with(inputs, reading, () if keeps_results else run.result_graphs)
        if findings is None:
            require_apart(draft, run.sources)
            where = request.files[0] if len(request.files) == 1 else None
            findings = decider.decide(Graphs(draft.database, run.sources), where)
            with stage("Held the mappings against the axioms of both sides"):
                findings = without_faults(findings, *_sides(draft, run))
            memory.keep(store.cache, key, findings)

        if verdicts:
            with stage(f"Applied {counted(len(verdicts.verdicts), 'verdict')}"):
                findings = curated(findings, verdicts, *_sides(draft, run))
            report_unused(verdicts.path.name, findings.unused)
        findings = findings.at_least(settings.min_confidence)
        run = described(run, draft, recorded(settings), verdicts)
        alignment = findings.alignment(run.annotations, files_of(run, draft))
        if not is_stored:
            store_findings(writer, run, findings, alignment.mappings, revision, store.cache)
            if revision != key:
                memory.keep(store.cache, revision, findings)
        if outputs:
            with stage(f"Wrote {', '.join(map(str, outputs))}"):
                alignment.write(*outputs, skos=request.skos)
        writer.publish(run)
    return alignment


def _sides(draft: Draft, run: Run) -> tuple[Graphs, Graphs]:
    return Graphs(draft.database, run.sources), Graphs(draft.database, [run.target])


def _target_of(request: Request, store: Store) -> Target:
    if isinstance(request.target, Path):
        return load_target(request.target, request.reading)
    with store.reading() as reader:
        return read_target(Graphs(reader.database, [request.target]))


def _check(settings: Settings, saves: bool) -> None:
    if settings.method not in list(Method):
        hint = "the methods are " + ", ".join(Method)
        raise InputError(f"there is no method called {settings.method!r}", hint=hint)
    if settings.method in (Method.AUTO, Method.RULES) and (
        saves or settings.training != Training()
    ):
        problem = f"--method {settings.method} trains no model, so training options do not apply"
        raise InputError(problem, hint="add --method bert or --method prompt")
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
