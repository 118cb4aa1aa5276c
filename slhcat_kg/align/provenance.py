"""The settings of a run as its header records them."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from slhcat_kg.formats.files import checksum
from slhcat_kg.model.settings import Method, Settings


def recorded(settings: Settings) -> str:
    """As JSON, with files by name and checksum, and not by folder."""
    shown: dict[str, Any] = asdict(settings) | {"encoder": _model_name(settings.encoder)}
    shown["training"]["model"] = _model_name(settings.training.model)
    is_saved = Path(settings.training.model, "classifier.json").is_file()
    if settings.method in (Method.AUTO, Method.RULES):
        del shown["training"]
    elif is_saved:
        shown["training"] = {"saved": Path(settings.training.model, "classifier.safetensors")}
    return json.dumps(shown, default=_plain, sort_keys=True)


def _model_name(name: str) -> str:
    return Path(name).resolve().name if Path(name).is_dir() else name


def _plain(value: Path | frozenset[str]) -> str | Sequence[str]:
    if isinstance(value, Path):
        return f"{value.name} sha256:{checksum(value)}" if value.is_file() else value.name
    return sorted(value)
