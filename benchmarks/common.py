"""Where the real data lies, and a timer for whole commands."""

import json
import os
import re
import subprocess
import sys
import threading
import time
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


def timed_command(*arguments, stages=False):
    """Runs slhcat-kg in a process of its own, for its wall time and peak memory (on Linux)."""
    return timed([sys.executable, "-m", "slhcat_kg", *arguments], stages)


def timed(command, stages=False):
    """With `stages`, each stage that the command reports is printed with its peak memory."""
    start = time.perf_counter()
    errors = subprocess.PIPE if stages else None
    process = subprocess.Popen(list(map(str, command)), stderr=errors, text=True)
    if stages:
        _show_stages(process)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return {
        "seconds": round(time.perf_counter() - start, 1),
        "peak_gb": round(usage.ru_maxrss * 1024 / 1e9, 2),
    }


def _show_stages(process):
    samples, ended = [(0, 0)], threading.Event()

    def sample():
        while not ended.wait(0.05):
            pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
            samples.append((time.perf_counter(), pages * os.sysconf("SC_PAGE_SIZE") / 1e9))

    sampler = threading.Thread(target=sample)
    sampler.start()
    for line in process.stderr:
        if found := re.fullmatch(r"(.*) \(([\d.]+) s\)\n", line):
            since = time.perf_counter() - float(found[2])
            peak = max([gb for when, gb in samples if when >= since] or [samples[-1][1]])
            print(f"{found[2]:>8} s {peak:5.2f} GB  {found[1]}", flush=True)
        elif line.startswith(("error", "Mapped")):
            print(line, end="", flush=True)
    ended.set()
    sampler.join()


def show(**figures):
    print(json.dumps(figures), flush=True)
