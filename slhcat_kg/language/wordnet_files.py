"""Finding a whole copy of WordNet, fetching one if there is none, and keeping the files we use."""

import hashlib
import os
import shutil
import stat
import sys
import tempfile
import warnings
from contextlib import suppress
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import IO, Any
from urllib.parse import urljoin
from urllib.request import urlopen
from xml.etree import ElementTree
from zipfile import ZipFile

from slhcat_kg.formats.files import replacing
from slhcat_kg.language.resources import cache_folder, cause_of
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log

_COPIES = {
    "corpora/wordnet": "corpora/wordnet",
    "corpora/wordnet.zip": "corpora/wordnet.zip/wordnet/",
}
_WRITABLE_BY_OTHERS = stat.S_IWGRP | stat.S_IWOTH
_PATIENCE_SECONDS = 60
_EXTRACT = "wordnet-extract-1.zip"  # raise the number when the files in it change
_USED = (
    *("index.noun", "index.verb", "index.adj", "index.adv", "data.noun", "data.adj"),
    *("noun.exc", "verb.exc", "cntlist.rev", "lexnames"),
)


def wordnet_file(name: str) -> bytes:
    """From an archive of our own, which has checksums and is found without importing NLTK."""
    path = cache_folder() / _EXTRACT
    with suppress(Exception), ZipFile(path) as archive:  # damage shows as errors of many types
        return archive.read(name)
    return _extract(path)[name]


@cache
def _extract(path: Path) -> dict[str, bytes]:
    reader = open_wordnet()
    files = {name: reader.raw(name).encode() for name in _USED}

    def fill(file: IO[bytes]) -> None:
        with ZipFile(file, "w") as archive:  # not compressed, as that is slow to read
            for name, content in files.items():
                archive.writestr(name, content)

    with suppress(OSError, InputError):  # the cache is read-only, or another run is writing it
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing([path]) as write:
            write(path, fill)
    return files


def open_wordnet() -> Any:
    """NLTK's reader, on the copy in our cache or on one that the user already has."""
    import nltk

    folder = cache_folder() / "nltk_data"
    if str(folder) not in nltk.data.path:
        nltk.data.path.insert(0, str(folder))  # NLTK reads nowhere else
    _make_private(folder)
    for root in nltk.data.path:
        for name in _COPIES:
            if Path(root, name).exists():
                try:
                    return _reader(root, name)
                except InputError as error:
                    log.warning("%s", error)
    _download(folder)
    shutil.rmtree(folder / "corpora/wordnet", ignore_errors=True)  # if it is there, it is damaged
    return _reader(str(folder), "corpora/wordnet.zip")


def _reader(root: str, name: str) -> Any:
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class English(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Only other languages need this table, which takes seconds to build."""

    try:
        with warnings.catch_warnings(action="ignore"):
            reader = English(nltk.data.find(_COPIES[name], [root]), omw_reader=False)
        if not all(reader.raw(file).endswith("\n") for file in _USED):
            raise EOFError("a file is cut short")
    except Exception as error:  # damage can show as any error of NLTK's parsers or of zipfile
        cause = cause_of(error)
        if type(error) is LookupError:  # its message is a box of twenty lines
            cause = "it is incomplete, or others can write to it"
        hint = "set SLHCAT_KG_CACHE to a new folder of your own"
        problem = f"this copy of WordNet cannot be read: {cause}"
        raise InputError(problem, hint=hint, path=Path(root, name)) from error
    return reader


def _make_private(folder: Path) -> None:
    """NLTK refuses data that a group can write, as all is that is made under umask 002."""
    for path in (folder, *folder.glob("corpora"), *folder.glob("corpora/**/*")):
        with suppress(OSError):  # if that matters, NLTK will say so
            if (mode := path.lstat().st_mode) & _WRITABLE_BY_OTHERS and not path.is_symlink():
                path.chmod(mode & ~_WRITABLE_BY_OTHERS)


def _download(folder: Path) -> None:
    """NLTK's own downloader refuses the user's proxy, and a mirror on a private network."""
    from nltk.downloader import Downloader

    index = os.environ.get("SLHCAT_KG_NLTK_INDEX") or Downloader.DEFAULT_URL
    log.info("Downloading WordNet (11 MB) to %s", folder)
    try:
        (folder / "corpora").mkdir(parents=True, exist_ok=True)
        _make_private(folder)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, "wordnet.zip")
            draft.write_bytes(_package_in(index))
            draft.chmod(0o644)
            draft.replace(folder / "corpora/wordnet.zip")
    except (OSError, ValueError, HTTPException, ElementTree.ParseError) as error:
        hint = (
            "run again, or name a mirror in SLHCAT_KG_NLTK_INDEX; or, with a connection, run: "
            f"{sys.executable} -m nltk.downloader -d '{folder}' wordnet"
        )
        raise InputError(f"WordNet cannot be downloaded: {cause_of(error)}", hint=hint) from error


def _package_in(index: str) -> bytes:
    package = ElementTree.fromstring(_fetch(index)).find("packages/package[@id='wordnet']")
    if package is None:
        raise ValueError("the index does not list it")
    content = _fetch(urljoin(index, package.get("url")))
    strong = package.get("sha256_checksum")  # older indexes have only MD5
    digest = hashlib.new("sha256" if strong else "md5", content, usedforsecurity=False)
    if digest.hexdigest() != (strong or package.get("checksum")):
        raise ValueError("what arrived does not have the checksum that the index gives")
    return content


def _fetch(address: str) -> bytes:
    with urlopen(address, timeout=_PATIENCE_SECONDS) as response:
        return bytes(response.read())
