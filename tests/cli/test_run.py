import os
import shlex
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from processes import ModuleProcess
from sklearn.datasets import load_iris
from support import KEYS, blobs, command, run, shared, study_json

import dimred
from dimred import InputError

QUICK = ["report=false", "repeats=1", "n_components=[1,2]"]


def test_the_default_command(tmp_path):
    lines = run(cwd=tmp_path).stdout.splitlines()
    (folder,) = (tmp_path / "results").iterdir()
    assert tmp_path / lines[-1] == folder / "report.html"
    assert {"scores.csv", "summary.csv", "study.json", "study.log", "report.md", "figures"} <= {
        p.name for p in folder.iterdir()
    }
    assert [path.name for path in tmp_path.iterdir()] == ["results"]
    assert len(lines) < 50
    assert study_json(folder)["verdict"][0]["sentence"] in lines
    assert dimred.load(folder).scores.equals(dimred.compare(verdict=False).scores)


@pytest.mark.parametrize(
    "words", [["--help"], ["reducer=pcaa"], ["fold=3"], ["folds=1"], ["classifier.knn.k=1"]]
)
def test_help_and_mistakes_answer_without_heavy_imports(words, tmp_path):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *command("run", *words)[1:]],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == (0 if words == ["--help"] else 2)
    assert "yaml" in imported
    assert not imported & {"sklearn", "pandas", "matplotlib", "numpy"}
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("reducer=pcaa", r"Did you mean pca\?\nValid: kernel_pca, lda"),
        ("reducers=pca", r"Did you mean reducer\?"),
        ("experiment=wine", "wine_tutorial"),
        ("read.seperator=;", "read.sep"),
        ("metric=auc", "balanced_accuracy"),
        ("n_components=0", "counts from 1"),
        ("n_components=1.5", "counts from 1"),
        ("n_components=range(1,1000000000)", "limit"),
        ("seed=range(5000)", "limit"),
        ("-m n_components=range(1,5000)", "limit is 20,000"),
        ("-m n_components=range(1,2000) seed=range(10)", "limit is 20,000"),
        ("reducer=[]", "empty"),
        ("reducer=[pca", "Cannot read"),
        ("classifier.knn.n_neighbours=3", "n_neighbors"),
        ("classifier.knn.n_neighbors=-3", "n_neighbors"),
        ("classifier.svm.C=3", "needs classifier=svm"),
        ("reducer.lda.shrinkage=7", "shrinkage"),
        ("train_sizes=[5000]", "train_sizes"),
        ("test_size=0.001 cv=holdout", "test_size"),
        ("scheduler=tcp://127.0.0.1:1", "engine=dask"),
        ("table.csv", "data=table.csv"),
        ("reducer=lda n_components=3", "limit"),
    ],
)
def test_bad_settings_are_named_and_leave_nothing(main, tmp_path, word, message):
    with pytest.raises(InputError, match=message):
        main(*word.split())
    assert not list(tmp_path.iterdir())


def test_a_sweep_is_its_list(main):
    main(
        "-m",
        "reducer=pca,lda",
        "scaler=none,standard",
        "n_components=range(1,5)",
        "report=false",
        "out=sweep",
    )
    main("reducer=[pca,lda]", "scaler=[none,standard]", "n_components=[1,2,3,4]", "report=false", "out=list")
    sweep, listed = dimred.load("sweep"), dimred.load("list")
    assert sweep.scores.equals(listed.scores)
    assert sweep.summary.equals(listed.summary)
    assert sweep.verdict == listed.verdict


def test_other_swept_settings_become_columns(main):
    main(
        "-m",
        "seed=0,1",
        "classifier.knn.n_neighbors=1,15",
        "classifier=knn",
        "reducer=pca,lda",
        *QUICK,
        "out=a",
    )
    summary = pd.read_csv("a/summary.csv")
    assert not summary.duplicated([*KEYS, "seed", "classifier.knn.n_neighbors"]).any()
    alone = dimred.compare(
        seed=1,
        classifier={"knn": {"n_neighbors": 15}},
        reducer=["pca", "lda"],
        repeats=1,
        n_components=[1, 2],
    )
    part = summary[(summary["seed"] == 1) & (summary["classifier.knn.n_neighbors"] == 15)]
    assert list(part["accuracy"]) == pytest.approx(list(alone.summary["accuracy"]))
    assert dimred.load("a").verdicts[3].estimates == alone.verdict.estimates


def test_several_data_sets_are_ranked(main):
    main("-m", "data=wine,iris", *QUICK, "out=a")
    meta = study_json("a")
    assert (
        [entry["data"] for entry in meta["verdict"]]
        == [entry["name"] for entry in meta["data"]]
        == ["wine", "iris"]
    )
    assert sum(meta["ranks"][0]["mean"].values()) == 6


@pytest.mark.parametrize("name", ["data (1).csv", "붓꽃 자료.csv", "a,b [x].csv", "${x}.csv", "it's=1.csv"])
def test_paths_and_columns_work_as_typed(main, tmp_path, capsys, name):
    iris = load_iris(as_frame=True).frame.set_axis(
        ["길이 (cm)", "w [mm]", "[red]p", "a,b", "품종 ${y}"], axis=1
    )
    iris.to_csv(tmp_path / name, index=False)
    main(f"data={name}", "target=품종 ${y}", "drop=[w [mm],'a,b']", *QUICK, f"out=out {name}")
    meta = study_json(f"out {name}")
    assert meta["data"][0]["features"] == ["길이 (cm)", "[red]p"]
    assert "w [mm]" in capsys.readouterr().out
    main(*shlex.split(meta["command"])[3:], "out=again")
    assert study_json("again")["fingerprint"] == meta["fingerprint"]


@pytest.mark.parametrize(
    "text", ["ica:\n  _target_: sklearn.decomposition.FastICA", "_target_: sklearn.decomposition.FastICA"]
)
def test_a_plug_in_is_one_yaml_file(main, tmp_path, text):
    (tmp_path / "mine/reducer").mkdir(parents=True)
    (tmp_path / "mine/reducer/ica.yaml").write_text(text)
    (tmp_path / "mine/reducer/pca.yaml").write_text("pca: {_target_: dimred.EigenPCA, whiten: true}")
    assert main("--config-dir", "mine", "reducer=[ica,pca]", "n_jobs=1", *QUICK, "out=a") == 0
    assert set(dimred.load("a").scores["reducer"]) == {"ica", "pca"}
    assert study_json("a")["settings"]["reducer"]["pca"]["whiten"] is True


@pytest.mark.usefixtures("stub_figure_rendering")
def test_a_failing_candidate_gives_status_1_and_a_report(main, tmp_path, capsys):
    (tmp_path / "mine/classifier").mkdir(parents=True)
    (tmp_path / "mine/classifier/broken.yaml").write_text("_target_: plugins.Broken")
    assert main("-cd", "mine", "classifier=[broken,knn]", "n_jobs=1", *QUICK[1:], "out=a") == 1
    assert "broken on purpose" in capsys.readouterr().out
    assert "broken on purpose" in (tmp_path / "a/report.md").read_text()
    assert "Traceback" in (tmp_path / "a/study.log").read_text()


def test_no_candidate_is_an_error_that_frees_the_output_directory(main, tmp_path):
    (tmp_path / "mine/classifier").mkdir(parents=True)
    (tmp_path / "mine/classifier/broken.yaml").write_text("_target_: plugins.Broken")
    for output_override in ["out=a"], []:
        with pytest.raises(InputError, match="RuntimeError: broken on purpose"):
            main("-cd", "mine", "classifier=broken", "n_jobs=1", *QUICK, *output_override)
    assert not list((tmp_path / "results").iterdir())
    assert main("-cd", "mine", "classifier=knn", *QUICK, "out=a") == 0


@pytest.mark.parametrize(
    "chosen", ["hydra/launcher=joblib", "hydra/launcher=submitit_local", "hydra/sweeper=basic"]
)
def test_hydras_launchers_end_in_the_same_study(tmp_path, chosen):
    if "launcher" in chosen:
        pytest.importorskip(f"hydra_plugins.hydra_{chosen.split('=')[1].removesuffix('_local')}_launcher")
    has_report = "sweeper" in chosen  # the parent draws it, whatever ran the jobs
    reducers = "[pca,lda]" if "submitit" in chosen else "pca,lda"  # each of its jobs starts an interpreter
    overrides = [f"reducer={reducers}", "n_components=1,2", "repeats=1", f"report={has_report}", chosen]
    workers = ["hydra.launcher.n_jobs=2"] if "joblib" in chosen else []
    ModuleProcess("dimred.run", "-m", *overrides, *workers, "out=a", cwd=tmp_path).wait(status=0)
    launched, local = (
        dimred.load(tmp_path / "a"),
        dimred.compare(reducer=["pca", "lda"], n_components=[1, 2], repeats=1),
    )
    assert launched.scores.equals(local.scores)
    assert launched.verdict == local.verdict
    log = (tmp_path / "a/study.log").read_text()
    assert "inner folds: 10 of 10 splits were already done" in log
    assert "outer folds: 5 of 5 splits were already done" in log
    assert (tmp_path / "a/report.html").exists() == has_report


@pytest.mark.parametrize(
    "words",
    [
        "wine.data target=0",
        "vowel.train target=y test_data={}/vowel.test",
        "winequality-red.csv target=quality",
        "penguins.csv target=species drop=[year]",
        "breast-cancer-wisconsin.data target=10 drop=[0]",
        "wdbc_kaggle_data.csv target=diagnosis",
        "seeds_dataset.txt target=7",
        "glass.data target=10",
        r"parkinsons.data target=status group=name group_pattern=(.*)_\d+",
        "FTIR_Spectra_olive_oils.csv read.transpose=true target=2 group=0",
        "Khan_xtrain.csv labels={}/Khan_ytrain.csv",
        "Raisin_Dataset.xlsx target=Class",
        "segment.arff target=class",
        "orl_faces.npz",
    ],
    ids=lambda words: words.split()[0],
)
def test_every_real_table_completes_a_default_study(main, words):
    name, *rest = (word.format(shared("data")) for word in words.split())
    assert main(f"data={shared('data') / name}", *rest, "repeats=1", "report=false", "out=a") == 0
    verdict = dimred.load("a").verdict
    assert all(verdict.estimates[reducer] > verdict.chance for reducer in ("pca", "lda", "none"))


@pytest.mark.parametrize(
    "text", ["_target_:sklearn.decomposition.PCA", "target: sklearn.decomposition.PCA", ""]
)
def test_a_mistyped_plug_in_file_is_named(main, tmp_path, text):
    (tmp_path / "mine/reducer").mkdir(parents=True)
    (tmp_path / "mine/reducer/typo.yaml").write_text(text)
    with pytest.raises(dimred.InputError, match=r"reducer/typo\.yaml needs"):
        main("--config-dir", "mine", "reducer=[typo,pca]")


@pytest.mark.parametrize("header", ["", "# @package _global_\n"])
def test_a_preset_needs_no_header(main, tmp_path, capsys, header):
    (tmp_path / "mine/experiment").mkdir(parents=True)
    (tmp_path / "mine/experiment/x.yaml").write_text(
        f"{header}defaults:\n- override /scaler: snv\nrepeats: 7"
    )
    main("--config-dir", "mine", "experiment=x", "--cfg", "job")
    shown = yaml.safe_load(capsys.readouterr().out)
    assert (shown["repeats"], list(shown["scaler"])) == (7, ["snv"])


@pytest.mark.parametrize(
    ("word", "message"), [("reducer.pca.whiten=no", "true or false"), ("reducer=[pca,", "spaces")]
)
def test_a_slip_is_refused(main, word, message):
    with pytest.raises(dimred.InputError, match=message):
        main(word)


def test_groups_of_one_row_are_pointed_out():
    study = dimred.compare(*blobs(), groups=range(90), n_components=1, verdict=False)
    assert any("group of its own" in note for note in study.notes)


def test_a_sweep_reruns_from_its_stored_config(main, tmp_path):
    words = [
        "data=iris",
        "seed=0,1",
        "scaler=none,log+robust",
        "tune.classifier.knn.n_neighbors=[1,3]",
        *QUICK,
    ]
    main("-m", *words, "out=a")
    main("--config-path", "a", "--config-name", "config", "out=b")
    assert (tmp_path / "b/scores.csv").read_bytes() == (tmp_path / "a/scores.csv").read_bytes()
    assert study_json("b")["fingerprint"] == study_json("a")["fingerprint"]


def test_the_recorded_command_has_no_secrets_and_no_folder(main, monkeypatch):
    monkeypatch.setattr("dimred.run._run_study", lambda sweep, command: command)
    urls = "https://me:secret@example.org/a.csv,https://me:secret@example.org/b.csv?token=secret"
    recorded = main("-m", f"data={urls}", "hydra.sweep.dir=a")
    assert recorded == "python -m dimred.run -m data=https://example.org/a.csv,https://example.org/b.csv"


def test_redirected_output_is_utf8_whatever_the_code_page(tmp_path):
    def output(*words):
        env = os.environ | {"PYTHONIOENCODING": "cp1252"}
        done = subprocess.run(command("run", *words), cwd=tmp_path, env=env, capture_output=True)
        return (done.stdout + done.stderr).decode("utf-8")

    assert "target: é β" in output("target=é β", "--cfg", "job")
    assert "data=β.csv" in output("β.csv")
