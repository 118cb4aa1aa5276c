"""Keys for cached results, which change whenever anything that went into them does."""

import hashlib
import re
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from slhcat_kg.model.bundled import ONTOLOGIES, PACKAGE, QUERIES

_IMPORT = re.compile(r"from slhcat_kg([\w.]*) import (\([^)]*\)|.*)")
_LIBRARIES = {  # those whose releases may change a result, by the name that they are imported as
    **{name: name for name in ("gensim", "nltk", "numpy", "onnxruntime", "pyoxigraph", "spacy")},
    **{"sklearn": "scikit-learn", "torch": "torch", "transformers": "transformers"},
    **{"pyhornedowl": "py-horned-owl", "python_calamine": "python-calamine"},
}


def fingerprint(module: str, *parts: object) -> str:
    """Of `parts`, by their `repr`, and of the software that `module` runs on them."""
    return hashlib.sha256(repr((_software(module), parts)).encode()).hexdigest()[:32]


def short_hash(value: object) -> str:
    """For a part of a name, which is the same in every release."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:8]


def of_folder(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        digest.update(repr(path.relative_to(folder).parts).encode())
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@cache
def _software(module: str) -> str:
    """The module, all of ours that it imports, and the data and libraries that those name.

    A version number would miss an edited table, or a checkout between releases.
    """
    sources: dict[str, str] = {}
    pending = [module.removeprefix("slhcat_kg")]
    while pending:
        place = PACKAGE.joinpath(*(name := pending.pop()).split("."))
        path = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        if name not in sources and path.is_file():
            sources[name] = path.read_text("utf-8")
            for package, names in _IMPORT.findall(sources[name]):
                pending += [package, *(f"{package}.{n}" for n in re.findall(r"\b[a-z]\w*", names))]
    code = "".join(sources[name] for name in sorted(sources))
    quoted = set(code.split('"'))
    data = [path for path in ONTOLOGIES.iterdir() if path.name in quoted]
    data += [path for path in QUERIES.glob("*/*.rq") if f"{path.parent.name}/{path.stem}" in quoted]
    imported = set(re.findall(r"\n *+(?:from|import) (\w+)", "\n" + code))
    versions = [_version(_LIBRARIES[name]) for name in _LIBRARIES if name in imported]
    content = b"".join([(code + repr(versions)).encode(), *map(Path.read_bytes, sorted(data))])
    return hashlib.sha256(content).hexdigest()


@cache
def _version(library: str) -> str:
    """Builds for a GPU and for a processor, such as 2.7.0+cpu, count as one."""
    try:
        return version(library).partition("+")[0]
    except PackageNotFoundError:  # it belongs to an extra
        return ""
