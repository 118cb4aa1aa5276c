"""Where the real data lies, and a timer for whole commands."""

import compileall
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import namedtuple
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
TARGET = DATA / "dbpedia/dbo_2026-08-20.ttl"
DEV = DATA / "benchmark/categories-dev.tsv"
CYC = DATA / "benchmark/categories-cyc.tsv"
WORK = ROOT / "benchmarks/work"
RELEASE = "6b13ed8"  # the commit of 0.1.0

if not DATA.is_dir():
    sys.exit(f"The benchmarks need the real corpora, in {DATA}")
CORPORA = {name: sorted((DATA / name).iterdir()) for name in ("caligraph-layout", "wikipedia")}
WORK.mkdir(exist_ok=True)
Memory = namedtuple("Memory", "when now peak")  # in gigabytes


def release():
    """The folder of release 0.1.0, which is unpacked from the repository on first use."""
    folder = WORK / "0.1.0"
    if not folder.is_dir():
        unfinished = Path(tempfile.mkdtemp(dir=WORK))
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE])
        subprocess.run(["tar", "-xC", unfinished], input=archive, check=True)
        compileall.compile_dir(unfinished / "slhcat_kg", quiet=1)  # as pip would
        unfinished.rename(folder)
    return folder


def python(of_release=False):
    """The command for a Python that imports slhcat_kg from this tree, or from release 0.1.0."""
    return ["env", f"PYTHONPATH={release() if of_release else ROOT}", sys.executable, "-P"]


def timed_command(*arguments, stages=False, release=False):
    """Runs slhcat-kg, or its release 0.1.0, in a process of its own."""
    return timed([*python(release), "-m", "slhcat_kg", *arguments], stages)


def timed(command, stages=False, output=None, statuses=(0,)):
    """Wall time, processor time and peak memory (on Linux). All text goes to the file `output`.

    With `stages`, each stage that the command reports is printed with its peak memory.
    """
    start, used = time.perf_counter(), _processor_seconds()
    errors = subprocess.PIPE if stages else output
    process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, text=True)
    samples = [Memory(start, 0, 0)]
    sampler = threading.Thread(target=_sample, args=(process, samples))
    sampler.start()
    for line in process.stderr or ():
        _show_stage(line, samples)
    failed = process.wait() not in statuses
    seconds = round(time.perf_counter() - start, 2)
    sampler.join()
    if failed:
        sys.exit(f"{' '.join(map(str, command))} failed")
    used = round(_processor_seconds() - used, 2)
    return {"seconds": seconds, "processor_seconds": used, "peak_gb": round(samples[-1].peak, 2)}


def _processor_seconds():
    times = os.times()
    return times.children_user + times.children_system


def _sample(process, samples):
    """The kernel's own account of a child's peak would include this process, which started it."""
    with suppress(OSError, IndexError):  # the process has ended
        while True:
            status = Path(f"/proc/{process.pid}/status").read_text()
            kilobytes = [status.split(name)[1].split()[0] for name in ("VmRSS:", "VmHWM:")]
            samples.append(Memory(time.perf_counter(), *(int(k) * 1024 / 1e9 for k in kilobytes)))
            time.sleep(0.05)


def _show_stage(line, samples):
    if found := re.fullmatch(r"(.*) \(([\d.]+) s\)\n", line):
        since = time.perf_counter() - float(found[2])
        peak = max([s.now for s in samples if s.when >= since] or [samples[-1].now])
        print(f"{found[2]:>8} s {peak:5.2f} GB  {found[1]}", flush=True)
    elif line.startswith(("error", "Mapped")):
        print(line, end="", flush=True)


def show(**figures):
    print(json.dumps(figures), flush=True)
