"""Names for cached results, which change whenever anything that went into them does."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from slhcat_kg.model.bundled import ONTOLOGIES, PACKAGE, QUERIES

_LIBRARIES = "gensim nltk numpy onnxruntime pyoxigraph scikit-learn spacy torch transformers"


def fingerprint(*parts: object) -> str:
    """Of `parts`, by their `repr`, and of the software at work on them."""
    return hashlib.sha256(repr((own_code(), _libraries(), parts)).encode()).hexdigest()[:32]


@cache
def own_code() -> str:
    """The version number would miss an edited table or a checkout between releases."""
    patterns = (PACKAGE, "*/**/*.py"), (ONTOLOGIES, "*.*"), (QUERIES, "**/*.rq")
    return "".join(of_folder(folder, pattern) for folder, pattern in patterns)


def of_folder(folder: Path, pattern: str = "**/*") -> str:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.glob(pattern))):
        digest.update(repr(path.relative_to(folder).parts).encode())
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@cache
def _libraries() -> list[str]:
    """Builds for a GPU and for a processor, such as 2.7.0+cpu, count as one."""
    return [version(name).partition("+")[0] for name in _LIBRARIES.split()]
