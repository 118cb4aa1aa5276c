"""The findings of recent runs, each under a fingerprint of all that went into it."""

import gzip
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from slhcat_kg.align.findings import Findings
from slhcat_kg.align.provenance import recorded
from slhcat_kg.formats.files import replacing
from slhcat_kg.language.encoder import encoder_identity
from slhcat_kg.language.hub import identity
from slhcat_kg.language.resources import cache_folder
from slhcat_kg.model.fingerprints import fingerprint
from slhcat_kg.model.progress import stage
from slhcat_kg.model.settings import Method, Settings

_RUNS_KEPT = 4


def key_of(contents: Sequence[object], settings: Settings) -> str:
    """Verdicts and the least confidence are applied afterwards, and are no part of the key."""
    models = [encoder_identity(settings.encoder), str(cache_folder())]
    if settings.method in (Method.BERT, Method.PROMPT):
        models.append(identity(settings.training.model))
    return fingerprint(contents, recorded(replace(settings, min_confidence=0)), models)


def recall(
    cache: Path, key: str, description: str = "Recalled an earlier run's findings"
) -> Findings | None:
    path = _path(cache, key)
    try:
        with (
            gzip.open(path, "rt", encoding="ascii") as lines,
            stage(description),
        ):
            path.touch()
            return Findings.from_lines(lines)
    except (OSError, EOFError, zlib.error, StopIteration, ValueError, LookupError, TypeError):
        return None  # missing or damaged


def keep(cache: Path, key: str, findings: Findings) -> None:
    def fill(file: IO[bytes]) -> None:
        with gzip.open(file, "wt", compresslevel=1, encoding="ascii") as text:
            text.writelines(line + "\n" for line in findings.as_lines())

    cache.mkdir(exist_ok=True)
    oldest_first = sorted(cache.glob("findings-*"), key=lambda old: old.stat().st_mtime)
    for old in oldest_first[: 1 - _RUNS_KEPT]:
        old.unlink()
    with stage("Kept the findings for a rerun"), replacing([_path(cache, key)]) as write:
        write(_path(cache, key), fill)


def _path(cache: Path, key: str) -> Path:
    """A key may come from the store, and so from another version of this code."""
    return cache / f"findings-{fingerprint(key)}.jsonl.gz"
