"""Where the real data lies, and a timer for whole commands."""

import os
import subprocess
import sys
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


def timed_command(*arguments):
    """Runs slhcat-kg in a process of its own, for its wall time and peak memory (on Linux)."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "slhcat_kg", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"slhcat-kg {arguments[0]} failed")
    return {
        "seconds": round(time.perf_counter() - start, 1),
        "peak_gb": round(usage.ru_maxrss * 1024 / 1e9, 2),
    }
