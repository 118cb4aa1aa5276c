"""Where the real data lies, and a timer for whole commands."""

import json
import re
import subprocess
import sys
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

if not DATA.is_dir():
    sys.exit(f"The benchmarks need the real corpora, in {DATA}")
CORPORA = {name: sorted((DATA / name).iterdir()) for name in ("caligraph-layout", "wikipedia")}
WORK.mkdir(exist_ok=True)
Memory = namedtuple("Memory", "when now peak")  # in gigabytes


def timed_command(*arguments, stages=False):
    """Runs slhcat-kg in a process of its own, for its wall time and peak memory (on Linux)."""
    return timed([sys.executable, "-m", "slhcat_kg", *arguments], stages)


def timed(command, stages=False):
    """With `stages`, each stage that the command reports is printed with its peak memory."""
    start = time.perf_counter()
    errors = subprocess.PIPE if stages else None
    process = subprocess.Popen(list(map(str, command)), stderr=errors, text=True)
    samples = [Memory(start, 0, 0)]
    sampler = threading.Thread(target=_sample, args=(process, samples))
    sampler.start()
    for line in process.stderr or ():
        _show_stage(line, samples)
    failed = process.wait()
    seconds = round(time.perf_counter() - start, 1)
    sampler.join()
    if failed:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return {"seconds": seconds, "peak_gb": round(samples[-1].peak, 2)}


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
