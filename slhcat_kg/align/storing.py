"""Putting a run's findings in the store, or only those that differ from the run before."""

from collections.abc import Sequence
from pathlib import Path

from slhcat_kg.align import memory
from slhcat_kg.align.findings import Findings
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.progress import counted, stage
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.results import add_results, remove_results
from slhcat_kg.store.transaction import Writer

_MOST_AMENDED = 0.04  # of the classes; past that, deleting takes longer than storing all


def store_findings(
    writer: Writer,
    run: Run,
    findings: Findings,
    mappings: Sequence[Mapping],
    revision: str,
    cache: Path,
) -> None:
    """What the store holds is known from `cache`, where findings are kept by their revision."""
    stored = writer.revision_of(run.result_graphs)
    earlier = None
    if stored and stored != revision:
        earlier = memory.recall(cache, stored, "Looked up what the store holds")
    changed = findings.differing_from(earlier) if earlier else None
    is_few = changed is not None and len(changed) <= _MOST_AMENDED * len(findings.classes)
    if changed is not None and is_few and (amended := writer.draft_to_amend()):
        with stage(f"Amended the results of {counted(len(changed), 'class')}"):
            remove_results(amended, run, changed)
            cases = [found for found in findings.classes if found.iri in changed]
            mappings = [mapping for mapping in mappings if mapping.subject in changed]
            add_results(amended, run, mappings, cases, findings.mended_edges, revision)
        return
    del earlier
    with stage("Stored the mappings and their evidence"):
        draft = writer.draft_without(run.result_graphs)
        draft.keep_as_earlier_snapshot()
        add_results(draft, run, mappings, findings.classes, findings.mended_edges, revision)
