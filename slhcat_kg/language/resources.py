"""Where language resources are kept, and fetching spaCy's model on first use."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.extras import hidden
from slhcat_kg.model.progress import log

if TYPE_CHECKING:
    from spacy.language import Language

SPACY_PACKAGE = "en_core_web_sm"
SPACY_MODEL = f"{SPACY_PACKAGE}-3.8.0"


def cache_folder() -> Path:
    return Path(os.environ.get("SLHCAT_KG_CACHE") or user_cache_path("slhcat-kg")).absolute()


def cause_of(error: BaseException) -> str:
    """A library's message, cut to a line of our own.

    >>> cause_of(OSError("\\nno weights\\nSee the guide.")), cause_of(EOFError())
    ('no weights', 'EOFError')
    """
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


def spacy_model() -> str:
    """A name or folder for `spacy.load`."""
    folder = cache_folder() / SPACY_MODEL
    if not folder.is_dir():
        if find_spec(SPACY_PACKAGE):
            return SPACY_PACKAGE
        _download_spacy_model(folder)
    return str(folder)


def load_spacy_model(exclude: Sequence[str]) -> "Language":
    """A copy that does not load is replaced by a new one in the cache."""
    with hidden("torch"):  # it would triple the time
        import spacy

    model, folder = spacy_model(), cache_folder() / SPACY_MODEL
    try:
        return spacy.load(model, exclude=exclude)
    except Exception as error:  # each of its file formats fails in a way of its own
        log.warning("spaCy's model %s is damaged: %s", model, cause_of(error))
    _download_spacy_model(folder)
    try:
        return spacy.load(folder, exclude=exclude)
    except Exception as error:
        problem = f"spaCy's English model cannot be loaded: {cause_of(error)}"
        raise InputError(problem, hint="delete this folder, and run again", path=folder) from error


def _download_spacy_model(folder: Path) -> None:
    log.info("Downloading spaCy's English model (13 MB) to %s", folder)
    command = [sys.executable, "-m", "spacy", "download", SPACY_MODEL, "--direct"]
    is_damaged = folder.is_dir()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            # A process of its own keeps pip's progress and tracebacks from the user.
            arguments = [*command, "--no-deps", "--target", scratch]
            done = subprocess.run(arguments, capture_output=True, text=True, errors="replace")
            if done.returncode:
                said = (done.stderr.strip() or done.stdout.strip()).splitlines()
                errors = [line for line in said if "error" in line.lower()]
                raise OSError((errors or said or ["pip failed"])[-1])
            if is_damaged:
                with suppress(FileNotFoundError):
                    folder.rename(Path(scratch, "damaged"))
            Path(scratch, SPACY_PACKAGE, SPACY_MODEL).rename(folder)
    except OSError as error:
        if is_damaged or not folder.is_dir():  # another process may have been quicker
            problem = f"spaCy's English model cannot be downloaded: {cause_of(error)}"
            first = f"delete {folder}; then, " if is_damaged else ""
            hint = f"{first}with a connection, run: {' '.join(command)}"
            raise InputError(problem, hint=hint) from error
