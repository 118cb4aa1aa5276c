"""One alignment, from input files to output files and the store."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from slhcat_kg.align import memory
from slhcat_kg.align.curation import curated
from slhcat_kg.align.decider import Decider
from slhcat_kg.align.evidence import SOURCES
from slhcat_kg.align.provenance import recorded
from slhcat_kg.align.storing import store_findings
from slhcat_kg.formats.alignment import Alignment
from slhcat_kg.formats.decisions import Decisions
from slhcat_kg.formats.mapping_files import check_mapping_outputs
from slhcat_kg.language.cluster import Cluster
from slhcat_kg.language.work import Work
from slhcat_kg.model import bundled
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.fingerprints import fingerprint
from slhcat_kg.model.progress import counted, stage
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.settings import Method, Settings, Training
from slhcat_kg.model.verdicts import report_unused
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
from slhcat_kg.store.table_bases import require_apart
from slhcat_kg.store.target import read_target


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
    scheduler: str | None = None,
    decisions: FileName | None = None,
) -> Alignment:
    """Map each class of `sources`, and of the loaded `graphs`, to at most one class of `target`.

    Without a source the bundled example is aligned, and without a target the bundled DBpedia
    classes are used. If anything fails, the store's graphs and the files in `out` stay as they
    were. `scheduler` is the address of a Dask cluster for the language work, and `decisions` an
    SSSOM file of a curator's verdicts.
    """
    store, settings = store or Store(), settings or Settings()
    reading = Reading(skip_bad_lines, base=base)
    _check(settings, saves=bool(save_model))
    verdicts = Decisions.read(Path(decisions)) if decisions else None
    with tempfile.TemporaryDirectory() as scratch:
        files = [as_file(s, Path(scratch), "source") for s in one_or_many(sources)]
        files = files or ([] if graphs else [bundled.EXAMPLE])
        target_file = as_file(
            bundled.DBPEDIA if target is None else target, Path(scratch), "target"
        )
        outputs = [Path(path) for path in one_or_many(out)]
        check_mapping_outputs(outputs, [*files, target_file, *map(Path, filter(None, [decisions]))])
        source_inputs, target_input = plan_inputs(files), plan_ontology(target_file, is_target=True)

        with store.writing() as writer, Cluster.at(scheduler) as cluster:
            loaded = [
                iri for name in one_or_many(graphs) for iri in find_graphs(writer.catalog, name)
            ]
            check_mapping_outputs(outputs, files_behind(loaded))
            run = Run([given.graph for given in source_inputs] + loaded, target_input.graph)
            inputs = [target_input, *source_inputs]
            contents = [given.content(reading) for given in inputs]
            contents += [writer.catalog.graphs[iri].revision for iri in loaded]
            key = memory.key_of(contents, settings)
            findings = None if save_model else memory.recall(store.cache, key)
            if findings is None:
                # All that can fail quickly comes before the source, which may take minutes to load.
                work = Work(store.cache, cluster)
                decider = Decider(target_file, reading, settings, work, save_model)
                key = memory.key_of(contents, settings)  # a model may have been downloaded

            afterwards = settings.min_confidence, verdicts and (verdicts.sha256, verdicts.prefixes)
            revision = fingerprint(key, afterwards) if any(afterwards) else key
            is_stored = findings is not None and writer.revision_of(run.result_graphs) == revision
            # Leaving the old results out can be costly, and they may only need amending.
            keeps_results = is_stored or writer.holds(inputs, reading)
            draft = writer.draft_with(inputs, reading, () if keeps_results else run.result_graphs)
            if findings is None:
                require_apart(draft, run.sources)
                where = files[0] if len(files) == 1 else None
                findings = decider.decide(Graphs(draft.database, run.sources), where)
                memory.keep(store.cache, key, findings)

            if verdicts:
                with stage(f"Applied {counted(len(verdicts.verdicts), 'verdict')}"):
                    classes = read_target(Graphs(draft.database, [run.target]))
                    findings = curated(
                        findings, verdicts, Graphs(draft.database, run.sources), classes
                    )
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
                    alignment.write(*outputs, skos=skos)
            writer.publish(run)
    return alignment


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
