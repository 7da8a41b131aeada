"""Nothing is lost, mixed or overwritten."""

import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import numpy as np
import pytest
from processes import FORK_SERVER, ModuleProcess, wait_until
from sklearn.preprocessing import FunctionTransformer

import dimred
from dimred.store.folder import locked, new_folder

SETTINGS = {
    "data": "iris",
    "n_components": 2,
    "scaler": "standard",
    "repeats": 3,
    "permutations": 2,
    "report": False,
}
SMALL = {"data": "iris", "repeats": 1, "n_components": 1, "report": False}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_twenty_kills_at_random_moments(tmp_path):
    def start(folder):
        process = FORK_SERVER.Process(target=dimred.compare, kwargs=SETTINGS | {"out": folder})
        process.start()
        wait_until(folder.exists)
        return process, time.monotonic()

    process, began = start(tmp_path / "whole")
    process.join()
    duration, whole, resumed = time.monotonic() - began, dimred.load(tmp_path / "whole"), 0
    for number, share in enumerate(np.random.default_rng(0).random(20)):
        process, _ = start(folder := tmp_path / str(number))
        time.sleep(share * duration)
        process.kill()
        process.join()
        if (folder / "study.json").exists():
            assert dimred.load(folder).scores.equals(whole.scores)
        assert dimred.compare(**SETTINGS, out=folder).verdict == whole.verdict
        for name in "scores.csv", "summary.csv", "details.json", "predictions.csv":
            assert (folder / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
        assert {path.name for path in folder.glob(".*")} <= {".lock"}
        resumed += "already done" in (folder / "study.log").read_text()
    assert resumed >= 5


def test_ctrl_c_says_how_to_go_on_and_other_settings_are_refused(main, tmp_path):
    settings = {"n_components": 1, "classifier": "centroid", "repeats": 40}
    overrides = [*(f"{key}={value}" for key, value in settings.items()), "report=false", "out=a"]
    process = ModuleProcess("dimred.run", *overrides, "n_jobs=2", cwd=tmp_path)
    wait_until(lambda: any(tmp_path.rglob("*.msgpack")))
    os.kill(process.pid, signal.SIGINT)
    _, stderr = process.wait(status=1)
    assert "out=a" in stderr and "Traceback" not in stderr
    with pytest.raises(dimred.InputError, match="unfinished"):
        dimred.load(tmp_path / "a")
    with pytest.raises(dimred.InputError, match="other data or settings"):
        dimred.compare(**settings, seed=1, out=tmp_path / "a")
    next(tmp_path.rglob("*.msgpack")).write_bytes(b"torn")
    assert main(*overrides) == 0
    assert dimred.load(tmp_path / "a").scores.equals(dimred.compare(**settings, verdict=False).scores)


def test_a_full_disk_is_a_plain_error_and_the_study_resumes(main, tmp_path):
    pytest.importorskip("resource")
    overrides = ["repeats=1", "report=false", "out=a"]
    limit_file_size = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))"
    _, stderr = ModuleProcess("dimred.run", *overrides, cwd=tmp_path, setup_code=limit_file_size).wait(
        status=1
    )
    assert "File too large" in stderr and "Traceback" not in stderr
    assert not (tmp_path / "a/study.json").exists()
    assert main(*overrides) == 0
    assert dimred.load(tmp_path / "a").scores.equals(dimred.compare(repeats=1, verdict=False).scores)


def test_a_finished_study_is_left_alone(tmp_path):
    dimred.compare(**SMALL, out=tmp_path)
    before = contents(tmp_path)
    dimred.compare(**SMALL, out=tmp_path, n_jobs=1)
    for change in {"seed": 1}, {"data": "wine"}, {"drop": [0]}, {"classifier.knn.n_neighbors": 3}:
        with pytest.raises(dimred.InputError, match="other data or settings"):
            dimred.compare(**SMALL | change, out=tmp_path)
        with pytest.raises(dimred.InputError, match="other data or settings"):
            dimred.compare(**SMALL | change).save(tmp_path)
    assert contents(tmp_path) == before


def test_reuse_is_said(main, tmp_path, caplog, capsys):
    dimred.compare(**SMALL, out=tmp_path)
    assert "Reused" not in caplog.text
    dimred.compare(**SMALL, out=tmp_path)
    assert "Reused" in caplog.text
    words = [f"{key}={value}" for key, value in SMALL.items()]
    main(*words, f"out={tmp_path}")
    assert "Reused" in capsys.readouterr().out


@pytest.mark.parametrize("changed", ["mine", "helper"])
def test_a_plug_in_whose_code_changed_gets_no_stored_result(tmp_path, monkeypatch, changed):
    (tmp_path / "helper.py").write_text("COLUMNS = 2\n")
    (tmp_path / "mine.py").write_text("def first(X):\n    import helper\n    return X[:, : helper.COLUMNS]\n")
    monkeypatch.syspath_prepend(tmp_path)
    for name in "mine", "helper":
        monkeypatch.delitem(sys.modules, name, raising=False)
    settings = SMALL | {
        "scaler": FunctionTransformer(import_module("mine").first),
        "out": tmp_path / "a",
        "n_jobs": 1,
    }
    assert dimred.compare(**settings).verdict == dimred.compare(**settings).verdict
    with (tmp_path / f"{changed}.py").open("a") as file:
        file.write("COLUMNS = 1\n")
    with pytest.raises(dimred.InputError, match="a plug-in or a package has changed"):
        dimred.compare(**settings)


def test_a_lambda_is_stored_and_told_from_another(tmp_path):
    def settings(columns):
        return SMALL | {"scaler": FunctionTransformer(lambda X: X[:, :columns]), "out": tmp_path, "n_jobs": 1}

    study = dimred.compare(**settings(2))
    assert dimred.compare(**settings(2)).verdict == study.verdict
    with pytest.raises(dimred.InputError, match="changed"):
        dimred.compare(**settings(3))
    with pytest.raises(dimred.InputError, match="lambda"):
        dimred.load(tmp_path).pipeline(trust=True)


def test_the_same_values_on_other_lines_or_read_otherwise_are_another_study(tmp_path):
    lines = ["a,b,class", *(f"{i % 7}.5,{i % 5}.25,{'xy'[i % 2]}" for i in range(30))]
    settings = SMALL | {"data": tmp_path / "table.csv", "out": tmp_path / "a"}
    settings["data"].write_text("\n".join(lines))
    dimred.compare(**settings)
    with pytest.raises(dimred.InputError, match="other data or settings"):
        dimred.compare(**settings, read={"missing": [-999]})
    settings["data"].write_text("\n".join([lines[0], "1.5,2.5,", *lines[1:]]))
    with pytest.raises(dimred.InputError, match="other data or settings"):
        dimred.compare(**settings)


def test_a_folder_that_a_file_browser_has_opened_is_empty(tmp_path):
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    assert dimred.compare(**SMALL, out=tmp_path).verdict == dimred.load(tmp_path).verdict


def test_a_users_files_are_left_alone(tmp_path):
    (tmp_path / "scores.csv").write_text("mine")
    for out in tmp_path, tmp_path / "scores.csv":
        with pytest.raises(dimred.InputError):
            dimred.compare(**SMALL, out=out)
    assert contents(tmp_path) == {tmp_path / "scores.csv": b"mine"}


def test_two_processes_cannot_write_one_folder(tmp_path):
    with locked(tmp_path):
        _, stderr = ModuleProcess("dimred.run", f"out={tmp_path}", cwd=tmp_path).wait(status=2)
    assert "Another process" in stderr


def test_simultaneous_runs_get_a_folder_each(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: new_folder("wine", tmp_path), range(16)))) == 16


def test_compare_writes_nothing_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dimred.compare(**SMALL).pipeline()
    assert not list(tmp_path.iterdir())
