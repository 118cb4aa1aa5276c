import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.generate import generate
from slhcat_kg.align import align
from slhcat_kg.language import cluster as module
from slhcat_kg.model.errors import InputError
from slhcat_kg.store import Store
from tests.clusters import dask_cluster
from tests.store.servers import free_port


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("generated"), 2500, 2500)


def test_a_cluster_gives_the_same_bytes_also_when_a_busy_worker_is_killed(files, tmp_path):
    align(files, out="alone.ttl", store=Store("alone"))
    with dask_cluster(tmp_path, workers=2) as cluster, ThreadPoolExecutor() as pool:
        align(files, out="shared.ttl", store=Store("shared"), scheduler=cluster.address)
        done = cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)
        assert [count > 0 for count in done.values()] == [True, True]

        pids = cluster.client.run(os.getpid)
        victim = min(pids)
        os.kill(pids[victim], signal.SIGSTOP)  # so that it cannot finish what it is given
        run = pool.submit(
            align, files, out="killed.ttl", store=Store("killed"), scheduler=cluster.address
        )
        while not cluster.client.processing().get(victim):
            assert not run.done()
            time.sleep(0.02)
        os.kill(pids[victim], signal.SIGKILL)
        run.result()
    assert Path("shared.ttl").read_bytes() == Path("alone.ttl").read_bytes()
    assert Path("killed.ttl").read_bytes() == Path("alone.ttl").read_bytes()


def test_a_worker_with_other_code_is_refused(tmp_path, monkeypatch):
    with dask_cluster(tmp_path, workers=1) as cluster:
        other = "import slhcat_kg.language.cluster as c; c.fingerprint = str"
        cluster.client.run(exec, other, {})
        with pytest.raises(InputError, match="on a worker: slhcat-kg or a library"):
            align(scheduler=cluster.address)

        cluster.workers[0].kill()
        monkeypatch.setattr(module, "_PATIENCE_SECONDS", 2)
        with pytest.raises(InputError, match="has no workers"):
            align(scheduler=cluster.address)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_a_scheduler_that_is_lost_after_connecting(tmp_path, monkeypatch, how):
    monkeypatch.setattr(module, "_PATIENCE_SECONDS", 1)
    with dask_cluster(tmp_path, workers=0) as running:
        pid = running.client.run_on_scheduler(os.getpid)
        running.client.close()
        with module.Cluster.at(running.address) as cluster:
            os.kill(pid, how)
            for _ in range(2):  # while Dask tries to connect again, and when it has given up
                with pytest.raises(InputError, match="was lost"):
                    list(cluster.map(list, [["a"]]))


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1", " "])
def test_an_unreachable_scheduler(cli, address):
    done = cli("align", "--out", "out.ttl", "--scheduler", address.format(port=free_port()))
    assert done.status == 2
    *_, error, hint = done.err.splitlines()
    assert error.startswith("error: ") and "scheduler" in error
    assert hint.startswith("  hint: ")
    assert not list(Path().iterdir())
