"""Compressed files, and archives that hold one file."""

import bz2
import gzip
import lzma
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from slhcat_kg.model.errors import InputError

MAX_EXPANSION, FREE_BYTES = 200, 256 * 2**20  # an archive may expand further only up to that size

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ENCRYPTED = 1  # a bit of a member's flags


def rough_size(path: Path) -> int:
    """In bytes once decompressed, if text shrinks to a twentieth."""
    return path.stat().st_size * (1 if without_compression(path) == path else 20)


def without_compression(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in (*_OPENERS, ".zip") else path


def format_suffix(path: Path) -> str:
    """The extension that names an input's format. In a .zip, that of the file inside.

    >>> format_suffix(Path("dump.2026.NT.bz2"))
    '.nt'
    """
    if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
        with open_archive(path, path) as archive:
            return PurePosixPath(_only_file(archive, path).filename).suffix.lower()
    return without_compression(path).suffix.lower()


def decompressed(file: IO[bytes], path: Path) -> IO[bytes]:
    suffix = path.suffix.lower()
    if suffix == ".zip":
        archive = open_archive(file, path)
        return archive.open(_only_file(archive, path))
    return _OPENERS[suffix](file) if suffix in _OPENERS else file


@contextmanager
def compressing(file: IO[bytes], path: Path) -> Iterator[IO[bytes]]:
    """As the extension says, and with no date, so that the same content gives the same bytes."""
    suffix, name = path.suffix.lower(), without_compression(path).name
    if suffix == ".zip":
        member = zipfile.ZipInfo(name)
        member.compress_type = zipfile.ZIP_DEFLATED
        with zipfile.ZipFile(file, "w") as archive, archive.open(member, "w") as inner:
            yield inner
    elif suffix == ".gz":
        with gzip.GzipFile(name, "wb", fileobj=file, mtime=0) as packed:
            yield cast(IO[bytes], packed)
    elif suffix in _OPENERS:
        with _OPENERS[suffix](file, "wb") as packed:
            yield packed
    else:
        yield file


def open_archive(file: Path | IO[bytes], path: Path) -> zipfile.ZipFile:
    """`zipfile` reads no more of a member than its stated size, so that size can be trusted."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        hint = "the file is cut short, has a password, or is not what its extension says"
        raise InputError(f"cannot be opened: {error}", hint=hint, path=path) from error
    for member in archive.infolist():
        is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if member.flag_bits & _ENCRYPTED or not is_usual:
            problem = f"{member.filename} has a password, or another compression than Deflate"
            raise InputError(problem, hint="unpack it first", path=path)
    size = sum(member.file_size for member in archive.infolist())
    if size > max(FREE_BYTES, MAX_EXPANSION * path.stat().st_size):
        raise InputError(f"expands over {MAX_EXPANSION}-fold, to {size >> 20:,} MiB", path=path)
    return archive


def _only_file(archive: zipfile.ZipFile, path: Path) -> zipfile.ZipInfo:
    """macOS adds hidden files of its own."""
    files = [
        member
        for member in archive.infolist()
        if not (member.is_dir() or PurePosixPath(member.filename).name.startswith("."))
    ]
    if len(files) != 1:
        problem = f"the archive holds {len(files):,} files, and must hold one"
        raise InputError(problem, hint="unpack it, and name the files that you mean", path=path)
    return files[0]
