"""Whenever a run is stopped, what was there stays whole, and the next run is right."""

import logging
import os
import resource
import shutil
import signal
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.generate import generate
from slhcat_kg.align import align, explain
from slhcat_kg.store import Store
from tests.programs import Program


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    files = generate(folder, 2000, 6000)
    align(files, out=folder / "expected.ttl", store=Store(folder / "store"))
    return SimpleNamespace(files=files, expected=(folder / "expected.ttl").read_bytes())


@pytest.fixture
def earlier(example):
    shutil.copytree(example.store.folder, "slhcat-store")
    return Path(shutil.copy(example.ttl, "out.ttl")).read_bytes()


def started(files, **options):
    return Program("align", *files, "--out", "out.ttl", **options)


def stopped_after(stage, files, how):
    process = started(files)
    assert any(line.startswith(stage) for line in process.stderr)
    process.send_signal(how)
    assert "Traceback" not in process.communicate()[1]
    return process.returncode


def assert_recovers(generated):
    align(generated.files, out="out.ttl")
    assert Path("out.ttl").read_bytes() == generated.expected
    assert len(list(Store().folder.glob("snapshot-*"))) <= 2
    assert not list(Path().rglob("*.part"))


@pytest.mark.parametrize(
    ("stage", "how"),
    [
        ("Loaded the target", signal.SIGINT),
        ("Loaded caligraph", signal.SIGKILL),
        ("Consulted exact", signal.SIGKILL),
        ("Kept", signal.SIGINT),
        ("Kept", signal.SIGKILL),
    ],
)
def test_a_signal(generated, earlier, stage, how):
    status = stopped_after(stage, generated.files, how)
    assert status == (130 if how == signal.SIGINT else -how)
    assert Path("out.ttl").read_bytes() == earlier
    assert explain("Benfica players")
    assert_recovers(generated)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_first_run_resumes_without_loading_again(generated, caplog, how):
    stopped_after("Consulted topics", generated.files, how)
    caplog.set_level(logging.INFO, "slhcat_kg")
    assert_recovers(generated)
    assert [m for m in caplog.messages if m.startswith("Loaded") and ".nt" in m] == []


def die_before_renaming(name):
    def watch(event, arguments):
        if event == "os.rename" and str(arguments[1]).endswith(name):
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


@pytest.mark.parametrize("name", ["out.ttl", "catalog.json"])
def test_a_kill_just_before_a_file_takes_its_place(generated, earlier, name):
    process = started(generated.files, before=partial(die_before_renaming, name))
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    assert Path("out.ttl").read_bytes() == earlier
    sources = Store().catalog().latest_run.sources  # the store is published first
    assert len(sources) == (len(generated.files) if name == "out.ttl" else 1)
    assert_recovers(generated)


@pytest.mark.parametrize("room", [100_000, 700_000])
def test_no_room_to_write(generated, earlier, room):
    """A limit on the size of files fails a write as a full disk does."""
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    process = started(generated.files, before=limit)
    _, said = process.communicate()
    assert process.returncode == 2
    assert "cannot be written" in said.splitlines()[-1]
    assert Path("out.ttl").read_bytes() == earlier
    assert explain("Benfica players")
    assert_recovers(generated)
