"""Settings for the whole suite. The environment is set before NumPy loads, and subprocesses inherit it."""

import gc
import logging
import os
from concurrent.futures import Future

import pytest

from dimred import run

# pyproject.toml has the same filters for the tests' own process.
os.environ["PYTHONWARNINGS"] = "error::FutureWarning,error::DeprecationWarning"
# The tests already fill the cores, and idle BLAS and OpenMP threads would spin on them.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
# The default n_jobs becomes 1, so only tests that ask for more start worker processes.
os.environ["LOKY_MAX_CPU_COUNT"] = "1"
# Arrow's allocator would start a thread in the fork server, and forking with threads is deprecated.
os.environ["JE_ARROW_MALLOC_CONF"] = "background_thread:false"


def pytest_collection_finish():
    """Keep the garbage collector from scanning the imported libraries repeatedly."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def fail_on_caught_deprecation(caplog):
    """The engine logs a candidate's exception and continues, which would hide a warning that was raised."""
    caplog.set_level(logging.DEBUG, logger="dimred")
    yield
    errors = [record.exc_info[1] for record in caplog.get_records("call") if record.exc_info]
    assert [error for error in errors if isinstance(error, FutureWarning | DeprecationWarning)] == []


@pytest.fixture
def main(tmp_path, monkeypatch):
    """`dimred run` in `tmp_path`, without the cost of a new process."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: run.main([*map(str, arguments)])


@pytest.fixture
def stub_figure_rendering(monkeypatch):
    """Reports get a blank image for each figure. For tests of their text and tables, as drawing is slow."""
    from dimred.report.render.canvas import Drawing

    png = Future()
    png.set_result(b"")
    monkeypatch.setattr("dimred.report.publish.finish", lambda *_: Drawing(png, b"<svg/>", (1, 1), []))
