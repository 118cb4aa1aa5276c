"""Finding a whole copy of WordNet that NLTK will read, and fetching one if there is none."""

import hashlib
import os
import shutil
import stat
import sys
import tempfile
import warnings
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urljoin
from urllib.request import urlopen
from xml.etree import ElementTree

from slhcat_kg.language.resources import cache_folder, cause_of
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log

_COPIES = {
    "corpora/wordnet": "corpora/wordnet",
    "corpora/wordnet.zip": "corpora/wordnet.zip/wordnet/",
}
_WRITABLE_BY_OTHERS = stat.S_IWGRP | stat.S_IWOTH
_PATIENCE_SECONDS = 60
_UNUSED = {"index.sense"}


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
        # Senses are read on demand, so a file that was cut short would fail in mid-run.
        for part_of_speech in "na":
            _require_whole(reader._data_file(part_of_speech))
        # An archive checks each file as it is read, and only this one is still to be.
        for file in ["cntlist.rev"] if name.endswith(".zip") else set(reader.fileids()) - _UNUSED:
            with reader.open(file) as stream:
                _require_whole(stream)
    except Exception as error:  # damage can show as any error of NLTK's parsers or of zipfile
        cause = cause_of(error)
        if type(error) is LookupError:  # its message is a box of twenty lines
            cause = "it is incomplete, or others can write to it"
        hint = "set SLHCAT_KG_CACHE to a new folder of your own"
        problem = f"this copy of WordNet cannot be read: {cause}"
        raise InputError(problem, hint=hint, path=Path(root, name)) from error
    return reader


def _require_whole(stream: Any) -> None:
    stream.seek(-1, os.SEEK_END)
    if stream.read() != "\n":
        raise EOFError("a file is cut short")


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
