"""Models from the Hugging Face hub, or from a folder."""

import sys
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from slhcat_kg.language.resources import cause_of
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.fingerprints import of_folder
from slhcat_kg.model.progress import log

Model = TypeVar("Model")
_DESCRIPTIONS = ("config.json", "modules.json")  # a model has at least one


def from_hub(load: Callable[..., Model], name: str, *, asks_for: str = "", **options: Any) -> Model:
    """For the loaders of `transformers`, without their chatter.

    `asks_for` is a file that `load` does without in silence, so the cache is trusted only if it
    has that file or knows that the model has none.
    """
    from transformers.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]

    def quietly(name: str, local_files_only: bool) -> Model:
        if local_files_only and asks_for and not (Path(name).is_dir() or _cached(name, [asks_for])):
            raise FileNotFoundError(asks_for)
        (logging.disable_progress_bar if local_files_only else logging.enable_progress_bar)()  # type: ignore[no-untyped-call]
        loaded = load(name, local_files_only=local_files_only, **options)
        require_vocabulary(getattr(loaded, "tokenizer", loaded))
        return loaded

    return cached_or_downloaded(quietly, name)


def require_vocabulary(tokenizer: Any) -> None:
    """Where a tokenizer's files are missing, `transformers` makes one that knows no word."""
    special = getattr(tokenizer, "all_special_tokens", None)
    if special and len(tokenizer) <= len(special):
        raise FileNotFoundError("its tokenizer has no vocabulary")


def cached_or_downloaded(load: Callable[..., Model], name: str) -> Model:
    """Load from a folder or the hub's cache, and use the network only if that fails."""
    is_folder = Path(name).is_dir()
    if not is_folder:
        with suppress(Exception):
            return load(name, local_files_only=True)
        log.info("Downloading %s", name)
    try:
        return load(name, local_files_only=is_folder)
    except Exception as error:  # the network and each format of weights have errors of their own
        problem = f"the model {name} cannot be loaded: {cause_of(error.__cause__ or error)}"
        raise InputError(problem, hint=_remedy(name)) from error


def _remedy(name: str) -> str:
    if Path(name).is_dir():
        return "the folder must hold a whole model; copy or save it again"
    if paths := [path for path in _cached(name, _DESCRIPTIONS) if isinstance(path, str)]:
        folder = Path(paths[0]).parents[2]
        return f"run again with a connection; if that does not help, first delete {folder}"
    downloader = Path(sys.executable).with_name("hf")
    return f"check the name; with a connection, run: {downloader} download {name}"


def identity(name: str, *other_forms: str) -> str:
    """Changes with the model's content, and is never the same twice where that is unknown."""
    if Path(name).is_dir():
        return of_folder(Path(name))
    paths = _cached(name, _DESCRIPTIONS, *other_forms)
    commits = [Path(path).parent.name for path in paths if isinstance(path, str)]
    return " ".join(commits) or uuid.uuid4().hex


def is_cached(name: str, files: Sequence[str]) -> bool:
    return sum(isinstance(path, str) for path in _cached(name, files)) == len(files)


def _cached(name: str, files: Sequence[str], *other_forms: str) -> list[object]:
    """A path for each file in the hub's cache, and a mark for each that is known not to exist."""
    from huggingface_hub import try_to_load_from_cache

    found = []
    for repository in (name, f"sentence-transformers/{name}", *other_forms):
        with suppress(ValueError):  # no name of the hub's
            found += [try_to_load_from_cache(repository, file) for file in files]
    return [answer for answer in found if answer is not None]
