"""The libraries that a plain install lacks, by the extra in pyproject.toml that adds them."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from slhcat_kg.model.errors import InputError

_MODULES = {
    "dask": ["distributed"],
    "judge": ["openai"],
    "rdf2vec": ["gensim"],
    "reasoner": ["owlready2"],
    "torch": ["sentence_transformers", "torch", "transformers"],
}

is_alone = False  # whether no code but ours runs in this process, as in the command line


def has_extra(extra: str) -> bool:
    """Without importing it, which may take seconds."""
    return all(map(find_spec, _MODULES[extra]))


def require_extra(extra: str, needed_by: str) -> None:
    if not has_extra(extra):
        problem = f"{needed_by} needs the extra `{extra}`, which is not installed"
        raise InputError(problem, hint=f"run: {command_for(extra)}")


def command_for(extra: str) -> str:
    return pip_install(f"slhcat-kg[{extra}]")


def pip_install(*arguments: str) -> str:
    """With this very Python: another's pip would look for slhcat-kg in the package index."""
    return shlex.join([sys.executable, "-m", "pip", "install", *arguments])


@contextmanager
def hidden(module: str) -> Iterator[None]:
    """From a library that imports it wherever it is installed, though we ask nothing of it.

    The library goes on without it for good, which a notebook's own use of it might not survive.
    """
    if not is_alone or module in sys.modules:
        yield
        return
    sys.modules[module] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[module]
