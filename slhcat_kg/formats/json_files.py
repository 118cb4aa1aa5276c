"""JSON documents, which are read whole."""

import json
import re
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

from slhcat_kg.formats.files import MAX_NESTING, read_text
from slhcat_kg.model.errors import InputError

Json = dict[str, Any]
_NO_BRACKET = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^][{}"]++)++')
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


def read_json(path: Path, object_hook: Callable[[Json], Any] | None = None) -> Any:
    text = read_text(path)
    depths = accumulate(map(_STEPS.__getitem__, _NO_BRACKET.sub("", text)))
    if any(map(MAX_NESTING.__lt__, depths)):
        raise InputError(f"the JSON is nested over {MAX_NESTING} deep", path=path)
    try:
        return json.loads(text, object_hook=object_hook)
    except ValueError as error:
        line = getattr(error, "lineno", None)
        raise InputError(f"malformed JSON: {error}", path=path, line=line) from error
