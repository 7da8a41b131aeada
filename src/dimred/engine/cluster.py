"""Spread splits over a Dask cluster."""

import asyncio
import logging
import multiprocessing
import sysconfig
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any
from uuid import uuid4

from dimred.engine import installed as installed_module
from dimred.engine.evaluate import Work
from dimred.engine.installed import installed
from dimred.engine.workers import Done, Task, evaluate_remotely, received
from dimred.errors import InputError

try:
    import cloudpickle
    import distributed
except ImportError as error:
    raise InputError('engine=dask needs Dask. In the dimred folder, run: pip install ".[dask]"') from error

CONNECT_SECONDS = 5
WORKER_SECONDS = 120
MUST_MATCH = ("dimred", "scikit-learn")

cloudpickle.register_pickle_by_value(installed_module)
_installed_here = cache(installed)


@dataclass
class _Holder(distributed.WorkerPlugin):
    """Takes the table to each worker once. Unlike scattered data, it also reaches a replacement worker."""

    work: Work


class _Janitor(distributed.SchedulerPlugin):
    """Takes a client's tables off the cluster when it leaves. A client that is killed cannot do so itself."""

    def __init__(self, client_id: str) -> None:
        self.client_id = client_id
        self.name = f"dimred-{client_id}"  # the names of the client's holders start with this

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.client_id:
            self._clearing = asyncio.create_task(self._clear(scheduler))  # the loop holds tasks only weakly

    async def _clear(self, scheduler: Any) -> None:
        scheduler.remove_plugin(self.name)
        for holder in [name for name in scheduler.worker_plugins if name.startswith(self.name)]:
            await scheduler.unregister_worker_plugin(None, holder)


def _require_same(
    where: str, theirs: dict[str, str], ours: dict[str, str], packages: tuple[str, ...]
) -> None:
    for package in packages:
        if theirs[package] != ours[package]:
            has = f"no {package}" if theirs[package] == "missing" else f"{package} {theirs[package]}"
            raise InputError(
                f"The Dask {where} has {has}, and this machine has {package} {ours[package]}.\n"
                "Install the same one there, and start it again."
            )


def _require_same_python(node_name: str, versions: dict[str, Any]) -> None:
    """Compare the minor version in `versions`, an entry of `Client.get_versions`, with this process's."""
    remote_version = ".".join(versions["packages"]["python"].split(".")[:2])
    _require_same(
        node_name, {"Python": remote_version}, {"Python": sysconfig.get_python_version()}, ("Python",)
    )


def _check_cluster(client: Any) -> None:
    """Refuse a scheduler or a worker whose Python, dimred or scikit-learn differs from this process's."""
    # `installed` is sent as bytecode, which aborts another Python. `get_versions` sends no code.
    versions = client.get_versions()
    _require_same_python("scheduler", versions["scheduler"])
    for address, worker_versions in versions["workers"].items():
        _require_same_python(f"worker at {address}", worker_versions)

    ours = _installed_here()
    # A worker that has joined since then is left out.
    for address, theirs in client.run(installed, workers=list(versions["workers"])).items():
        _require_same(f"worker at {address}", theirs, ours, MUST_MATCH)
        for package in ours:
            if theirs[package] != ours[package]:
                message = f"A Dask worker computed with {package} {theirs[package]}, not {ours[package]}."
                warnings.warn(message, stacklevel=1)
    # The scheduler unpacks the tasks and runs the janitor, but fits nothing.
    _require_same("scheduler", client.run_on_scheduler(installed), ours, ("dimred",))


def _evaluate(holder: str, clients_code: dict[str, str], position: int, task: Task) -> Any:
    worker: Any = distributed.get_worker()
    # A worker may have joined since the client checked them all.
    _require_same(f"worker at {worker.address}", _installed_here(), clients_code, MUST_MATCH)
    return evaluate_remotely(worker.plugins[holder].work, position, task)


@contextmanager
def _explained(client: Any) -> Iterator[None]:
    """Name the cause of a failure on the cluster, where Dask's own error does not."""
    address = client.scheduler.address
    try:
        yield
    except InputError:
        raise
    except distributed.KilledWorker as error:
        raise ChildProcessError("Each Dask worker that tried one fold died. They may lack memory.") from error
    except Exception as error:
        if client.status != "running" or isinstance(error, CancelledError | distributed.comm.CommClosedError):
            raise ConnectionError(f"Lost the Dask scheduler at {address}.") from error
        _check_cluster(client)
        raise


@dataclass(frozen=True)
class DaskWorkers:
    """Evaluates tasks on the workers of a connected client."""

    client: Any
    prefix: str  # of the names under which the janitor looks for tables

    def run(self, work: Work, tasks: list[Task]) -> Done:
        holder = f"{self.prefix}-{uuid4().hex}"
        futures = []
        try:
            with _explained(self.client):
                self.client.register_plugin(_Holder(work), name=holder)
                for position, task in enumerate(tasks):
                    arguments = holder, _installed_here(), position, task
                    futures.append(self.client.submit(_evaluate, *arguments, key=f"{holder}-{position}"))
                finished = distributed.as_completed(
                    futures, loop=self.client.loop
                )  # not the default client's
                yield from received(future.result() for future in finished)
        finally:
            if self.client.status == "running":
                with suppress(OSError, ValueError):  # the scheduler has gone, or never got the table
                    self.client.cancel(futures)
                    self.client.unregister_worker_plugin(holder)


def _require_main_guard() -> None:
    """A new process first runs the user's script again. Try one, because Dask may hang if that fails."""
    is_child = multiprocessing.current_process().name != "MainProcess"
    if is_child and multiprocessing.parent_process() is None:  # the parent is set once the script has run
        raise SystemExit(1)  # quietly, since the parent explains
    probe = multiprocessing.get_context("spawn").Process()
    probe.start()
    probe.join()
    if probe.exitcode != 0:
        raise InputError(
            "Dask's workers cannot start. Each of them imports your script, so it must be a file that calls "
            'dimred.compare(engine="dask") under this line:\n    if __name__ == "__main__":'
        )


def _own_cluster(n_jobs: int) -> Any:
    _require_main_guard()
    return distributed.Client(
        n_workers=n_jobs,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=0,
        silence_logs=logging.ERROR,
    )


def _remote_cluster(scheduler: str) -> Any:
    try:
        return distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error


@contextmanager
def _without_dasks_tracebacks() -> Iterator[None]:
    """Dask's client logs a traceback for each error that it also raises, such as a lost scheduler."""

    def has_no_traceback(record: logging.LogRecord) -> bool:
        return record.exc_info is None

    logger = logging.getLogger("distributed.client")
    logger.addFilter(has_no_traceback)
    try:
        yield
    finally:
        logger.removeFilter(has_no_traceback)


@contextmanager
def connect(scheduler: str | None, n_jobs: int) -> Iterator[DaskWorkers]:
    """The cluster at `scheduler`, or one of our own that listens on loopback only."""
    client = _own_cluster(n_jobs) if scheduler is None else _remote_cluster(scheduler)
    with _without_dasks_tracebacks(), client:
        with _explained(client):
            try:
                client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except TimeoutError as error:
                message = f"No worker joined the scheduler at {scheduler} in {WORKER_SECONDS} s."
                raise InputError(message) from error
            _check_cluster(client)
            janitor = _Janitor(client.id)
            client.register_plugin(janitor)
        yield DaskWorkers(client, janitor.name)
