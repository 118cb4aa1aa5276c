"""Models from the Hugging Face hub, or from a folder."""

import sys
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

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
        return load(name, local_files_only=local_files_only, **options)

    return cached_or_downloaded(quietly, name)


def cached_or_downloaded(load: Callable[..., Model], name: str) -> Model:
    """Load from a folder or the hub's cache, and use the network only if that fails."""
    try:
        return load(name, local_files_only=True)
    except (OSError, ValueError):
        log.info("Downloading %s", name)
    try:
        return load(name, local_files_only=False)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        downloader = Path(sys.executable).with_name("hf")
        hint = f"check the name; with a connection, run: {downloader} download {name}"
        raise InputError(f"the model {name} cannot be loaded: {cause}", hint=hint) from error


def identity(name: str, *other_forms: str) -> str:
    """Changes with the model's content, and is never the same twice where that is unknown."""
    if Path(name).is_dir():
        return of_folder(Path(name))
    paths = _cached(name, _DESCRIPTIONS, *other_forms)
    commits = [Path(path).parent.name for path in paths if isinstance(path, str)]
    return " ".join(commits) or uuid.uuid4().hex


def _cached(name: str, files: Sequence[str], *other_forms: str) -> list[object]:
    """A path for each file in the hub's cache, and a mark for each that is known not to exist."""
    from huggingface_hub import try_to_load_from_cache

    found = []
    for repository in (name, f"sentence-transformers/{name}", *other_forms):
        with suppress(ValueError):  # no name of the hub's
            found += [try_to_load_from_cache(repository, file) for file in files]
    return [answer for answer in found if answer is not None]
