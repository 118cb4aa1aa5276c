"""The part of the user's cache that holds what many runs need of one target."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from slhcat_kg.language.encoder import Encoder
from slhcat_kg.language.resources import cache_folder
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.fingerprints import fingerprint
from slhcat_kg.ranking.matrices import Dense
from slhcat_kg.store.cache import Cache


def lasting_vectors(texts: Sequence[str], encoder: Encoder) -> Dense:
    key = fingerprint(__name__, texts, encoder.identity)
    if len(kept := kept_for_targets(key)) != 4 * len(texts) * encoder.dimensions:
        keep_for_targets(key, kept := encoder.encode(texts).tobytes())
    return np.frombuffer(kept, "<f4").reshape(len(texts), -1)


def kept_for_targets(key: str) -> bytes:
    with suppress(OSError, InputError):  # the user's cache may be read-only
        return _cache().recall([key]).get(key, b"")
    return b""


def keep_for_targets(key: str, content: bytes) -> None:
    with suppress(OSError, InputError):
        _cache().keep({key: content})


def _cache() -> Cache:
    return Cache(cache_folder() / "targets")
