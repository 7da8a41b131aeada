"""A real scheduler and workers, all on loopback."""

import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import plugins
import pytest
from processes import ModuleProcess, wait_until

import dimred

distributed = pytest.importorskip("distributed")
SETTINGS = {"data": "wine", "n_components": [1, 2], "repeats": 1, "permutations": 5, "report": False}
OTHER_SCIKIT_LEARN = "import sklearn; sklearn.__version__ = '0.9'"


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


class Cluster:
    """A scheduler in a process of its own, and a client that watches it."""

    def __init__(self, folder):
        self.folder, self.address, self.processes = folder, free_address(), []
        self.scheduler = self._start("scheduler", "--port", self.address.rpartition(":")[2])

    def _start(self, module, *arguments, setup_code=""):
        quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        module = f"distributed.cli.dask_{module}"
        self.processes.append(
            ModuleProcess(module, *arguments, *quiet, cwd=self.folder, setup_code=setup_code)
        )
        return self.processes[-1]

    def add_workers(self, count, setup_code=""):
        expected = len(self.client.nthreads()) + count
        arguments = [self.address, "--nthreads", "1", "--no-nanny"]
        workers = [self._start("worker", *arguments, setup_code=setup_code) for _ in range(count)]
        self.client.wait_for_workers(expected, timeout=60)
        return workers

    def holders(self):
        """The names under which the scheduler or a worker keeps something of dimred's."""
        on_scheduler = self.client.run_on_scheduler(
            lambda dask_scheduler: [*dask_scheduler.worker_plugins, *dask_scheduler.plugins]
        )
        on_workers = self.client.run(lambda dask_worker: list(dask_worker.plugins)).values()
        return [name for names in (on_scheduler, *on_workers) for name in names if name.startswith("dimred")]


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    try:
        with distributed.Client(cluster.address, timeout=60, set_as_default=False) as cluster.client:
            yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.join()


def has_saved_folds(folder):
    return any(folder.glob(".unfinished/**/*.msgpack"))


def start_slow_study(cluster):
    """The command, in a process of its own, once the cluster has done its first folds."""
    (cluster.folder / "mine/classifier").mkdir(parents=True)
    (cluster.folder / "mine/classifier/slow.yaml").write_text("_target_: plugins.Slow")
    words = ["-cd", "mine", "classifier=slow", "n_components=1", "repeats=20", "report=false", "out=a"]
    process = ModuleProcess(
        "dimred.run", *words, "engine=dask", f"scheduler={cluster.address}", cwd=cluster.folder
    )
    cluster.processes.append(process)
    wait_until(lambda: has_saved_folds(cluster.folder / "a") or not process.is_alive())
    assert process.is_alive(), process.wait(status=0)
    return process


def test_a_cluster_gives_the_local_study(cluster):
    address, client = cluster.address, cluster.client
    cluster.add_workers(2)
    remote, local = dimred.compare(**SETTINGS, engine="dask", scheduler=address), dimred.compare(**SETTINGS)
    assert remote.scores.equals(local.scores)
    assert remote.verdict == local.verdict
    assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    wait_until(lambda: not cluster.holders())


def test_a_killed_worker_loses_nothing(cluster, tmp_path):
    address, client, workers = cluster.address, cluster.client, cluster.add_workers(2)
    settings = SETTINGS | {"scaler": "standard", "permutations": 0}
    with ThreadPoolExecutor(1) as pool:
        remote = {"engine": "dask", "scheduler": address, "out": tmp_path / "a"}
        running = pool.submit(dimred.compare, **settings, **remote, classifier={"centroid": plugins.Slow()})
        wait_until(lambda: running.done() or has_saved_folds(tmp_path / "a"))
        workers[0].kill()
        assert not running.done()
        assert running.result(120).scores.equals(dimred.compare(**settings, classifier="centroid").scores)
    assert len(client.nthreads()) == 1


def test_the_default_cluster_is_local(monkeypatch):
    addresses, register_plugin = set(), distributed.Client.register_plugin

    def record_addresses(client, *arguments, **options):
        addresses.update([client.scheduler.address, *client.nthreads()])
        return register_plugin(client, *arguments, **options)

    monkeypatch.setattr(distributed.Client, "register_plugin", record_addresses)
    assert dimred.compare(**SETTINGS, engine="dask").scores.equals(dimred.compare(**SETTINGS).scores)
    assert len(addresses) == 2 and all("//127.0.0.1:" in address for address in addresses)


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("dimred.engine.cluster.CONNECT_SECONDS", 0.2)
    with pytest.raises(dimred.InputError, match="Cannot reach"):
        dimred.compare(**SETTINGS, engine="dask", scheduler=free_address())


def test_a_worker_with_another_scikit_learn_is_refused(cluster):
    cluster.add_workers(1, OTHER_SCIKIT_LEARN)
    with pytest.raises(dimred.InputError, match=r"worker at .* has scikit-learn 0\.9, and this machine"):
        dimred.compare(**SETTINGS, engine="dask", scheduler=cluster.address)
    assert not cluster.holders()


@pytest.mark.parametrize("node", ["scheduler", "worker"])
def test_node_on_another_python_is_refused_before_any_code_is_sent(node, monkeypatch):
    options = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, **options) as local_cluster:
        server = local_cluster.scheduler if node == "scheduler" else local_cluster.workers[0]
        server.handlers["versions"] = lambda packages: {"packages": {"python": "3.14.2.final.0"}}
        for method in "run", "run_on_scheduler", "register_plugin", "submit":
            monkeypatch.setattr(distributed.Client, method, lambda *_, **__: pytest.fail("Code was sent."))
        with pytest.raises(dimred.InputError, match=rf"Dask {node}.* has Python 3\.14, and this machine"):
            dimred.compare(**SETTINGS, engine="dask", scheduler=local_cluster.scheduler_address)


def test_a_worker_with_another_dimred_of_the_same_version_is_refused(cluster, tmp_path):
    copy = shutil.copytree(Path(dimred.__file__).parent, tmp_path / "other/dimred")
    (copy / "engine/installed.py").unlink()
    import_copy = f"""
import sys
sys.path.insert(0, {str(copy.parent)!r})
for name in [name for name in sys.modules if name.partition(".")[0] == "dimred"]:
    del sys.modules[name]
"""
    cluster.add_workers(1, import_copy)
    with pytest.raises(dimred.InputError, match=r"worker at .* has dimred with source"):
        dimred.compare(**SETTINGS, engine="dask", scheduler=cluster.address)


def test_a_worker_that_joins_later_is_checked_too(cluster):
    cluster.add_workers(1)
    study = start_slow_study(cluster)
    cluster.add_workers(1, OTHER_SCIKIT_LEARN)
    _, stderr = study.wait(status=2)
    assert "has scikit-learn 0.9" in stderr


def test_the_table_leaves_the_cluster_when_the_command_is_terminated(cluster):
    cluster.add_workers(1)
    study = start_slow_study(cluster)
    assert len(cluster.holders()) == 3  # the janitor, and the table on the scheduler and on the worker
    study.terminate()
    study.join()
    wait_until(lambda: not cluster.holders())


def test_a_lost_scheduler_is_a_clear_error(cluster):
    cluster.add_workers(1)
    study = start_slow_study(cluster)
    cluster.client.close()
    cluster.scheduler.kill()
    _, stderr = study.wait(status=1)
    assert f"Lost the Dask scheduler at {cluster.address}" in stderr
    assert "To go on" in stderr
    assert "Traceback" not in stderr, stderr


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    script = """
import dimred
try:
    dimred.compare(engine="dask", n_jobs=1)
except dimred.InputError as error:
    print(error)
"""
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert done.stdout.count('if __name__ == "__main__":') == 1
    assert "Traceback" not in done.stderr
