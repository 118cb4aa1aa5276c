"""The header of a run's output: what was aligned, with what, and how."""

from collections.abc import Iterator
from dataclasses import replace

from slhcat_kg import __version__
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.model.reading import LoadedFile
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.draft import Draft
from slhcat_kg.store.graphs import Graphs


def described(run: Run, draft: Draft, settings: str, decisions: Decisions | None) -> Run:
    """No time and no folder, so that the same run gives the same bytes anywhere."""
    annotations = [*_annotations(run, draft), ("slhcat:settings", settings)]
    if decisions:
        named = f"{decisions.path.name} sha256:{decisions.sha256}"
        annotations.append(("slhcat:decisionsFile", named))
    return replace(
        run,
        input_revisions={iri: draft.graphs[iri].revision for iri in (*run.sources, run.target)},
        annotations=annotations,
    )


def files_of(run: Run, draft: Draft) -> list[LoadedFile]:
    return [file for iri in (*run.sources, run.target) for file in draft.graphs[iri].files]


def _annotations(run: Run, draft: Draft) -> Iterator[tuple[str, str]]:
    yield "sssom:mapping_tool", "slhcat-kg"
    yield "sssom:mapping_tool_version", __version__
    for role, side in (("source", "subject"), ("target", "object")):
        graphs = run.graphs(role)
        for file in (file for iri in graphs for file in draft.graphs[iri].files):
            yield f"slhcat:{role}File", f"{file.name} sha256:{file.sha256}"
        for (version,) in Graphs(draft.database, graphs).rows("hierarchy/versions"):
            yield f"sssom:{side}_source_version", version
