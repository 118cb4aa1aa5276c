import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import sync_playwright

from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.model.iris import local_name
from tests.programs import Program
from tests.review.pages import form_in


class Server:
    """`slhcat-kg serve`, in the working folder."""

    def __init__(self, *options, **how):
        arguments = "serve", "--port", "0", *options
        if how:
            command = [sys.executable, "-m", "slhcat_kg", *arguments]
            self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **how)
        else:
            self.process = Program(*arguments)
        pattern = r"(http://[\d.:]+)/(?:\?token=(\w+))?"
        lines = (re.search(pattern, line) for line in self.process.stderr)
        self.address, self.url, self.token = next(filter(None, lines)).group(0, 1, 2)

    def request(self, path, data=None, headers=None, **arguments):
        body = urlencode(data).encode() if isinstance(data, dict) else data
        url = self.url + path + ("?" + urlencode(arguments) if arguments else "")
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        try:
            response = build_opener(ProxyHandler({})).open(Request(url, body, headers))
        except HTTPError as error:
            response = error
        with response:
            text = response.read().decode()
        return SimpleNamespace(
            status=response.status, text=text, headers=response.headers, form=form_in(text)
        )

    def stop(self, how=signal.SIGINT):
        """After a failed test, pytest's own time limit no longer runs."""
        self.process.send_signal(how)
        try:
            return self.process.communicate(timeout=60)[1]
        finally:
            self.process.kill()


@pytest.fixture
def serve():
    started = []

    def start(*options, **how):
        started.append(Server(*options, **how))
        return started[-1]

    yield start
    said = [server.stop() for server in started if server.process.returncode is None]
    assert "Traceback" not in "".join(said)


@pytest.fixture
def server(serve, example):
    shutil.copytree(example.store.folder, "slhcat-store")
    return serve()


@pytest.fixture
def verdicts():
    def read():
        path = Path("decisions.sssom.tsv")
        rows = Decisions.read(path).verdicts if path.exists() else []
        return [(v.subject_label, "not " * v.negated + local_name(v.object)) for v in rows]

    return read


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if program is None:
        pytest.skip("needs chromium on the PATH, or named in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser):
    """Opens tabs. None may meet a script's error, or ask for anything from elsewhere."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(15_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    local = ("http://127.0.0.1:", "file:")
    context.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))

    def opened(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield opened
    context.close()
    assert not faults
