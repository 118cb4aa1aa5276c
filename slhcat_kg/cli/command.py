"""What all commands do alike: their help, and ending when their output cannot be written."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from typer.core import TyperCommand

from slhcat_kg.model.errors import InputError

_CLOSED_PIPE = 141  # what a shell reports of a program that SIGPIPE ended
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_TYPES = {r" <int( range)?>": " N", r" <float( range)?>": " X", r" <(path|str|list\[\w+\])>": ""}


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        """Typer names each value's type in Python."""
        write = formatter.write_dl
        formatter.write_dl = lambda rows: write([(_untyped(name), text) for name, text in rows])
        super().format_help(ctx, formatter)

    def invoke(self, ctx: Any) -> Any:
        with output_watched():  # Typer would end with status 1, which says that a gate failed
            return super().invoke(ctx)


@contextmanager
def output_watched() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, *_FULL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
        if error.errno == errno.EPIPE:
            sys.exit(_CLOSED_PIPE)
        what = error.filename or "the output"
        raise InputError(f"{what} cannot be written: {error.strerror}") from error


def _untyped(name: str) -> str:
    for pattern, word in _TYPES.items():
        name = re.sub(pattern, word, name)
    return name
