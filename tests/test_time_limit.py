import os
import subprocess
import sys
from pathlib import Path

from tests.helpers import ROOT

STUCK = """
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.mark.timeout(0.5)
def test_stuck():
    # The pipe ends only when both the shell and its child have.
    with subprocess.Popen("sleep 600 & wait", shell=True, stdout=subprocess.PIPE) as shell:
        with ThreadPoolExecutor() as pool:
            pool.submit(shell.stdout.read).result()


def test_next():
    pass
"""


def test_a_stuck_process_is_killed_and_the_worker_goes_on(pytestconfig):
    assert pytestconfig.getini("timeout")
    Path("test_stuck.py").write_text(STUCK)
    plugins = ["-pxdist.plugin", "-ppytest_timeout", "-ptests.time_limit"]
    variables = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", *plugins, "--numprocesses=1"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert "1 failed, 1 passed" in done.stdout, done.stdout + done.stderr
    assert "Failed: Timeout" in done.stdout
