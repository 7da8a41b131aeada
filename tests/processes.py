"""Run a module as `python -m` would, in a process that is forked after the slow imports."""

import multiprocessing
import os
import runpy
import signal
import sys
import tempfile
import time
from pathlib import Path

TIMEOUT = 120  # seconds; only so that a failing test ends

FORK_SERVER = multiprocessing.get_context("forkserver")
FORK_SERVER.set_forkserver_preload(
    ["dimred.api", "dimred.cli.terminal", "dimred.report.publish", "distributed.cli.dask_worker"]
)


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def _run_module(module, arguments, cwd, log_directory, setup_code):
    for stream, name in (sys.stdout, "stdout"), (sys.stderr, "stderr"):
        os.dup2(os.open(log_directory / name, os.O_WRONLY | os.O_CREAT), stream.fileno())
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    os.chdir(cwd)
    exec(setup_code, {})
    sys.argv = [module, *map(str, arguments)]
    runpy.run_module(module, run_name="__main__")


class ModuleProcess(FORK_SERVER.Process):
    """A started process that runs `setup_code` and then `python -m module arguments` in `cwd`."""

    def __init__(self, module, *arguments, cwd, setup_code=""):
        self.log_directory = Path(tempfile.mkdtemp(prefix=".process-", dir=Path(cwd).parent))
        super().__init__(target=_run_module, args=(module, arguments, cwd, self.log_directory, setup_code))
        self.start()

    def wait(self, status):
        """Wait for the process to exit with `status`, and return its stdout and stderr."""
        self.join(TIMEOUT)
        self.kill()
        stdout, stderr = ((self.log_directory / name).read_text() for name in ("stdout", "stderr"))
        assert self.exitcode == status, stdout + stderr
        return stdout, stderr
