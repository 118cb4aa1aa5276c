"""Sentence embeddings."""

import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log, track

Model = TypeVar("Model")
_BATCH = 256


def from_hub(load: Callable[..., Model], name: str, **options: Any) -> Model:
    """Load from a folder or the hub's cache, and use the network only if that fails."""
    from transformers.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return load(name, local_files_only=True, **options)
    except (OSError, ValueError):
        log.info("Downloading %s", name)
    logging.enable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return load(name, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        downloader = Path(sys.executable).with_name("hf")
        hint = f"check the name; with a connection, run: {downloader} download {name}"
        raise InputError(f"the model {name} cannot be loaded: {cause}", hint=hint) from error


@lru_cache(maxsize=1)
def _sentence_model(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return from_hub(SentenceTransformer, name)


class Encoder:
    def __init__(self, name: str) -> None:
        self._model = _sentence_model(name)
        self._known: dict[str, NDArray[np.float32]] = {}

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector to a row. No text is encoded twice."""
        new = sorted(set(texts) - self._known.keys(), key=lambda text: (len(text), text))
        for start in track(range(0, len(new), _BATCH), "Encoding phrases"):
            batch = new[start : start + _BATCH]
            vectors = self._model.encode(
                batch, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
            )
            self._known.update(zip(batch, vectors, strict=True))
        rows = np.array([self._known[text] for text in texts], np.float32)
        return rows.reshape(len(texts), self._model.get_embedding_dimension() or -1)
