"""Where the spaCy model and WordNet are kept, and fetching them on first use."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log

SPACY_PACKAGE = "en_core_web_sm"
SPACY_MODEL = f"{SPACY_PACKAGE}-3.8.0"


def cache_folder() -> Path:
    return Path(os.environ.get("SLHCAT_KG_CACHE") or user_cache_path("slhcat-kg")).absolute()


def spacy_model() -> str:
    """A name or folder for `spacy.load`."""
    folder = cache_folder() / SPACY_MODEL
    if not folder.is_dir():
        if importlib.util.find_spec(SPACY_PACKAGE):
            return SPACY_PACKAGE
        _download_spacy_model(folder)
    return str(folder)


def require_wordnet() -> None:
    """Make sure that NLTK finds WordNet, in our cache or where the user already has it."""
    import nltk

    folder = cache_folder() / "nltk_data"
    if str(folder) not in nltk.data.path:
        nltk.data.path.insert(0, str(folder))
    names = ("corpora/wordnet", "corpora/wordnet.zip")
    if any(Path(root, name).exists() for root in nltk.data.path for name in names):
        return
    log.info("Downloading WordNet (11 MB) to %s", folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        downloader = nltk.downloader.Downloader(os.environ.get("SLHCAT_KG_NLTK_INDEX"))
        downloader.download("wordnet", str(folder), raise_on_error=True, print_error_to=sys.stderr)
    except (ValueError, OSError) as error:
        hint = f"with a connection, run: {sys.executable} -m nltk.downloader -d '{folder}' wordnet"
        raise InputError(f"WordNet cannot be downloaded: {error}", hint=hint) from error


def _download_spacy_model(folder: Path) -> None:
    log.info("Downloading spaCy's English model (13 MB) to %s", folder)
    command = [sys.executable, "-m", "spacy", "download", SPACY_MODEL, "--direct"]
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            # A process of its own keeps spaCy's progress off standard output.
            subprocess.run([*command, "--no-deps", "--target", scratch], stdout=2, check=True)
            Path(scratch, SPACY_PACKAGE, SPACY_MODEL).rename(folder)
    except (subprocess.CalledProcessError, OSError) as error:
        if not folder.is_dir():  # another process may have been quicker
            hint = f"with a connection, run: {' '.join(command)}"
            raise InputError("spaCy's English model cannot be downloaded", hint=hint) from error
