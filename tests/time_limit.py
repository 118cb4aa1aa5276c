"""A pytest plugin: when a test's time is up, the processes that the tests started are killed.

pytest-timeout only raises in the test. Leaving a `with` block, or a fixture's teardown, would then
wait for the stuck process again, with no limit.
"""

import signal
from contextlib import suppress

import psutil
import pytest


@pytest.hookimpl(wrapper=True)
def pytest_timeout_set_timer():
    is_set = yield
    if hasattr(signal, "SIGALRM") and callable(fail := signal.getsignal(signal.SIGALRM)):

        def kill_and_fail(*arguments):
            __tracebackhide__ = True
            try:
                fail(*arguments)
            except pytest.fail.Exception:  # it raises nothing under a debugger
                _kill_descendants()
                raise

        signal.signal(signal.SIGALRM, kill_and_fail)
    return is_set


def _kill_descendants():
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            process.kill()
