"""A record of matrices as bytes that hold no code."""

import io
import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import issparse

from slhcat_kg.ranking.matrices import Dense, Sparse

Record = TypeVar("Record")
_OF_SPARSE = "data", "indices", "indptr", "shape"


def packed(record: Any) -> bytes:
    """Its fields may be arrays, sparse matrices, texts, lists of texts, and other such records."""
    np.savez(buffer := io.BytesIO(), **dict(_arrays(record, "")))  # type: ignore[arg-type]
    return buffer.getvalue()


def unpacked(kind: type[Record], content: bytes) -> Record:
    with np.load(io.BytesIO(content)) as arrays:
        return _value(kind, arrays, "")  # type: ignore[no-any-return]


def _arrays(value: Any, name: str) -> Iterator[tuple[str, Dense]]:
    if is_dataclass(value):
        for field in fields(value):
            yield from _arrays(getattr(value, field.name), f"{name}{field.name}.")
    elif issparse(value):
        yield from ((name + part, np.asarray(getattr(value, part))) for part in _OF_SPARSE)
    elif isinstance(value, list | str):
        yield name, np.frombuffer(json.dumps(value).encode(), np.uint8)
    else:
        yield name, value


def _value(kind: Any, arrays: Any, name: str) -> Any:
    if is_dataclass(kind):
        return kind(*(_value(f.type, arrays, f"{name}{f.name}.") for f in fields(kind)))  # type: ignore[operator]
    if kind is Sparse:
        *parts, shape = (arrays[name + part] for part in _OF_SPARSE)
        return Sparse(tuple(parts), tuple(shape))
    return json.loads(arrays[name].tobytes()) if kind in (str, list[str]) else arrays[name]
