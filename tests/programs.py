"""The command line in a process of its own, without the seconds that a new one needs to start."""

import atexit
import os
import signal
import sys
import threading
from multiprocessing import get_context

import pytest

from slhcat_kg.cli import main
from tests.helpers import ROOT

_FORKS = get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.preloaded"])


class Program:
    """Like `Popen`, with a pipe for stderr. `before` is called in the new process."""

    def __init__(self, *arguments, before=int):
        reading, writing = _FORKS.Pipe(duplex=False)
        given = list(map(str, arguments)), dict(os.environ), writing, before
        self._process, self.returncode = _FORKS.Process(target=_run, args=given), None
        with reading, writing, pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(ROOT))  # for the first call, which starts the server
            self._process.start()
            self.stderr = os.fdopen(os.dup(reading.fileno()), encoding="utf-8")

    def send_signal(self, how):
        if self._process.is_alive():
            os.kill(self._process.pid, how)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def communicate(self, timeout=120):
        limit = threading.Timer(timeout, self.kill)
        limit.start()
        try:
            with self.stderr:
                said = self.stderr.read()
            self._process.join()
            assert limit.is_alive(), f"the program did not end:\n{said}"
        finally:
            limit.cancel()
        self.returncode = self._process.exitcode
        return None, said


def _run(arguments, environment, stderr, before):
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(stderr.fileno(), sys.stderr.fileno())
    stderr.close()
    sys.argv = ["slhcat-kg", *arguments]
    before()
    try:
        main()
    finally:
        atexit._run_exitfuncs()  # a fork ends without them
