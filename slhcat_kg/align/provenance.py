"""The header of a run's output: what was aligned, with what, and how."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from slhcat_kg import __version__
from slhcat_kg.formats.files import checksum
from slhcat_kg.model.settings import Method, Settings
from slhcat_kg.store.catalog import Run
from slhcat_kg.store.draft import Draft
from slhcat_kg.store.graphs import Graphs


def describe(run: Run, draft: Draft, settings: Settings) -> Iterator[tuple[str, str]]:
    """No time and no folder, so that the same run gives the same bytes anywhere."""
    yield "sssom:mapping_tool", "slhcat-kg"
    yield "sssom:mapping_tool_version", __version__
    for role, side in (("source", "subject"), ("target", "object")):
        graphs = run.graphs(role)
        for file in (file for iri in graphs for file in draft.graphs[iri].files):
            yield f"slhcat:{role}File", f"{file.name} sha256:{file.sha256}"
        for (version,) in Graphs(draft.database, graphs).rows("hierarchy/versions"):
            yield f"sssom:{side}_source_version", version
    shown: dict[str, Any] = asdict(settings) | {"encoder": _model_name(settings.encoder)}
    shown["training"]["model"] = _model_name(settings.training.model)
    is_saved = Path(settings.training.model, "classifier.json").is_file()
    if settings.method in (Method.AUTO, Method.RULES):
        del shown["training"]
    elif is_saved:
        shown["training"] = {"saved": Path(settings.training.model, "classifier.safetensors")}
    yield "slhcat:settings", json.dumps(shown, default=_plain, sort_keys=True)


def _model_name(name: str) -> str:
    return Path(name).resolve().name if Path(name).is_dir() else name


def _plain(value: Path | frozenset[str]) -> str | Sequence[str]:
    if isinstance(value, Path):
        return f"{value.name} sha256:{checksum(value)}" if value.is_file() else value.name
    return sorted(value)
