"""A real Dask scheduler and workers on loopback."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

from tests.store.servers import free_port, running

DASK = Path(sys.executable).with_name("dask")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask_cluster(folder, workers):
    """They run in a folder of their own, away from the store and the inputs."""
    from distributed import Client

    port, home = free_port(), folder / "cluster"
    address = f"tcp://127.0.0.1:{port}"
    home.mkdir()
    with ExitStack() as stack:
        stack.enter_context(
            running([DASK, "scheduler", *LOOPBACK, "--port", str(port)], home, port)
        )
        command = [DASK, "worker", address, *LOOPBACK, "--nthreads", "1", "--no-nanny"]
        processes = [
            stack.enter_context(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
            for _ in range(workers)
        ]
        for process in processes:
            stack.callback(process.kill)
        client = stack.enter_context(Client(address, set_as_default=False))
        if workers:
            client.wait_for_workers(workers, timeout=120)
        yield SimpleNamespace(address=address, workers=processes, client=client)
