"""What users of any Hydra application expect."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import cache
from pathlib import Path

import hydra
import pytest
import yaml
from hydra.core.hydra_config import HydraConfig
from support import ROOT

from dimred import InputError
from dimred.config.catalog import options
from dimred.config.keywords import from_keywords
from dimred.config.sweep import Sweep
from dimred.run import main


@cache
def compose_without_config(*overrides):
    return Sweep(list(overrides)).runs


@pytest.mark.parametrize(
    "text",
    [
        "folds: 3\nreducer: [pca, pls]",
        "defaults:\n- override /reducer: [pca, pls]\nfolds: 3",
        "defaults:\n- config\n- _self_\n- override reducer: [pca, pls]\nfolds: 3",
        "defaults:\n- reducer: [pca, pls]\n- _self_\nfolds: 3",
        "defaults:\n- base\n- _self_\nfolds: 3",
    ],
)
@pytest.mark.parametrize("flags", [{}, {"config_path": "mine"}])
def test_a_config_of_ones_own(runs, write, text, flags):
    write("study", text)
    write("base", "defaults:\n- reducer: [pca, pls]")
    flags = flags | {"config_name": "study.yaml"}
    assert runs(**flags) == compose_without_config("folds=3", "reducer=[pca,pls]")
    changes = ["scaler=snv+log", "reducer=lda", "seed=4", "read.sep=;"]
    assert runs(*changes, **flags) == compose_without_config("folds=3", *changes)


def test_config_path_replaces_the_root_config_and_config_dir_does_not(runs, write):
    write("config", (ROOT / "conf/config.yaml").read_text().replace("folds: 5", "folds: 3"))
    assert runs()[0].folds == 5
    assert runs(config_path="mine") == runs("folds=3")
    assert runs("experiment=wine_tutorial", config_path="mine") == runs("experiment=wine_tutorial", "folds=3")


def test_a_partial_config_takes_a_preset_and_parameters(runs, write):
    write("config", "folds: 3\nclassifier: {knn: {n_neighbors: 1}}\nread: {transpose: true}")
    same = ["folds=3", "read.transpose=true"]
    assert runs(config_path="mine") == runs(*same, "classifier.knn.n_neighbors=1")
    write("experiment/x", "reducer: pls\nfolds: 4")
    (run,) = runs("experiment=x", config_path="mine")
    assert (list(run.reducer), run.folds) == (["pls"], 4)


def test_hydras_search_path_adds_options(runs, tmp_path):
    (tmp_path / "more/reducer").mkdir(parents=True)
    (tmp_path / "more/reducer/far.yaml").write_text("far: {_target_: dimred.EigenPCA}")
    (run,) = runs("-m", "hydra.searchpath=[file://more]", "reducer=glob(f*)")
    assert list(run.reducer) == ["far"]


def test_glob_picks_built_in_options_and_the_users(runs, write):
    write("reducer/pca_mine", "_target_: dimred.EigenPCA")
    (run,) = runs("-m", "reducer=glob(pca*,exclude=pca_lda)", "classifier=glob(*)")
    assert list(run.reducer) == ["pca", "pca_mine", "pca_sklearn"]
    assert list(run.classifier) == options("classifier")


def test_hydras_sweep_functions_on_text(runs):
    assert [run.source.data for run in runs("-m", "data=choice(wine,'a,b.csv',자료 (1).csv)")] == [
        "wine",
        "a,b.csv",
        "자료 (1).csv",
    ]
    assert [run.source.target for run in runs("-m", "target=range(2)")] == [0, 1]
    assert [run.source.target for run in runs("-m", "target=range(km)")] == ["range(km)"]


@pytest.mark.parametrize(
    ("words", "same"),
    [
        ("~reducer.none", "reducer=[pca,lda]"),
        ("~reducer=none", "reducer=[pca,lda]"),
        ("~scaler", "scaler=none"),
        ("~classifier.knn", "classifier=logreg"),
        ("scaler=[snv,log,log+snv] ~scaler.log", "scaler=snv"),
        ("scaler=[snv,log+snv] ~scaler=log+snv", "scaler=snv"),
        ("experiment=x ~folds ~read.sep ~target=kind", "seed=0"),
        ("experiment=x ~experiment", "seed=0"),
    ],
)
def test_a_tilde_removes(runs, write, words, same):
    write("experiment/x", "folds: 3\ntarget: kind\nread: {sep: ';'}")
    assert runs(*words.split()) == compose_without_config(same)


@pytest.mark.parametrize(
    ("overrides", "equivalent"),
    [
        ("+reducer=pls", "reducer=[pca,lda,none,pls]"),
        ("+reducer=[pls,pca] +reducer=random", "reducer=[pca,lda,none,pls,random]"),
        ("-m +reducer=pls,random", "reducer=[pca,lda,none,pls,random]"),
        ("-m +reducer=glob(pca_*)", "reducer=[pca,lda,none,pca_lda,pca_sklearn]"),
        ("+reducer=pls reducer=pca", "reducer=[pca,pls]"),
        ("+reducer=pls ~reducer.none", "reducer=[pca,lda,pls]"),
        ("+reducer=pls ~reducer", "reducer=none"),
        ("~reducer=pca ~reducer.lda +reducer=[pca,lda]", "reducer=[pca,lda,none]"),
        ("~reducer=none ~reducer +reducer=pls", "reducer=[none,pls]"),
        ("~classifier +classifier=svm", "classifier=svm"),
        ("+classifier=svm classifier.svm.C=3", "classifier=[logreg,knn,svm] classifier.svm.C=3"),
        ("+scaler=snv+log", "scaler=[none,standard,snv+log]"),
        ("experiment=x +reducer=pls", "experiment=x reducer=[lda,pls]"),
    ],
)
def test_plus_adds_options_to_the_grid(runs, write, overrides, equivalent):
    write("experiment/x", "reducer: lda\ntune: {reducer.lda.shrinkage: [0.1, 0.5]}")
    assert repr(runs(*overrides.split())) == repr(runs(*equivalent.split()))


def test_launcher_jobs_cover_an_added_option():
    sweep = Sweep(["reducer=pca,lda", "+reducer=pls", "hydra/sweeper=basic"], multirun=True)
    assert [list(job.reducer) for job in sweep.parts(0, sweep.runs[0])] == [["pca"], ["lda"], ["pls"]]


def test_interpolated_output_directory_has_no_credentials(runs):
    (run,) = runs("data=https://me:SECRET@example.org/a.csv?token=SECRET", "hydra.run.dir=${data}/${seed}")
    assert run.out == "https://example.org/a.csv/0"
    assert run.source.data.count("SECRET") == 2


def test_a_removed_parameter_is_left_to_the_estimator(runs):
    assert "weights" not in runs("~classifier.knn.weights")[0].classifier["knn"]


def test_resolvers_name_the_folder(runs, write, monkeypatch):
    monkeypatch.setenv("PLACE", "결과")
    (run,) = runs(
        "hydra.run.dir=${oc.env:PLACE}/${data} ${now:%Y}/${hydra.job.override_dirname}", "seed=2", "data=iris"
    )
    assert run.out == f"결과/iris {datetime.now():%Y}/data=iris,seed=2"
    assert runs()[0].out is None


def test_a_preset_knows_the_working_directory_and_names_the_folder(runs, write):
    write(
        "experiment/x",
        """
        data: ${hydra:runtime.cwd}/table.csv
        hydra:
          run: {dir: "one/${hydra:runtime.choices.experiment}"}
          sweep: {dir: "many/${seed}"}
        """,
    )
    (run,) = runs("experiment=x")
    assert (Path(run.source.data), run.out) == (Path.cwd() / "table.csv", "one/x")
    assert runs("-m", "experiment=x", "seed=7")[0].out == "many/7"
    assert runs("experiment=x", "out=${here}")[0].out == "${here}"
    (from_python,) = from_keywords({"config_dir": "mine", "experiment": "x"})
    assert (from_python.source, from_python.out) == (run.source, None)


def test_interpolation_sees_overrides_and_leaves_their_text_alone(runs, write):
    write("experiment/x", "labels: ${data}.labels\nseed: ${folds}")
    name = r"a\${b}"
    for (run,) in (
        runs("experiment=x", f"data={name}", "folds=3"),
        from_keywords({"config_dir": "mine", "experiment": "x", "data": name, "folds": 3}),
    ):
        assert (run.source.data, run.source.labels, run.seed) == (name, f"{name}.labels", 3)


def test_each_swept_preset_has_its_own_sweep(runs, write):
    write("experiment/set_a", "hydra: {sweeper: {params: {seed: '1,2', reducer: 'pca,pls'}}}")
    write("experiment/set_b", "hydra: {sweeper: {params: {folds: 'range(3,5)'}}}")
    found = runs("-m", "experiment=glob(set_*)")
    assert [(run.seed, run.folds, len(run.reducer)) for run in found] == [
        (1, 5, 2),
        (2, 5, 2),
        (0, 3, 3),
        (0, 4, 3),
    ]
    assert found[2].swept == {"experiment": "set_b", "seed": 0, "folds": 3}
    assert [run.seed for run in runs("-m", "experiment=set_a,set_b", "seed=9")] == [9, 9, 9]


def test_cfg_shows_resolved_settings(write, capsys):
    write("experiment/x", "seed: ${folds}\nhydra: {run: {dir: 'at/${seed}'}}")

    def shown(*flags):
        assert main(["-cd", "mine", "experiment=x", "--cfg", *flags]) == 0
        return yaml.safe_load(capsys.readouterr().out)

    assert shown("job", "--resolve")["seed"] == shown("job")["seed"] == 5
    assert shown("job", "-p", "reducer.pca")["whiten"] is False
    assert shown("hydra")["hydra"]["run"]["dir"] == "at/${seed}"
    assert shown("all", "--resolve")["hydra"]["run"]["dir"] == "at/5"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-m hydra/sweeper=optuna", "not supported"),
        ("-m margin=interval(0,1)", "optimising sweepers"),
        ("-m seed=glob(*)", "picks among"),
        ("-m reducer=glob(z*)", "No reducer matches"),
        ("-m seed=range(0)", "no values"),
        ("~fold", r"Did you mean folds\?"),
        ("~folds=3", "its value is 5"),
        ("~reducer.pls", "the grid has"),
        ("~classifier", "classifier is empty"),
        ("hydra.run.dir=${nowhere}", "nowhere"),
        ("--resolve", "go with --cfg"),
        ("-cn absent", "no absent.yaml"),
        ("-cp absent", "does not exist"),
        ("-cp mine -cn broken", "while parsing"),
        ("-cn open", "leaves data open"),
        ("experiment=stray", "needs classifier=svm"),
    ],
)
def test_mistakes_are_named(write, words, message):
    write("broken", "a: [1")
    write("open", "data: ???")
    write("experiment/stray", "classifier: {svm: {C: 3}}")
    with pytest.raises(InputError, match=message):
        main(["-cd", "mine", *words.split()])


def test_a_calling_hydra_application_keeps_its_state(write, monkeypatch):
    write("theirs", "lr: 3")
    write("experiment/x", "data: ${hydra:job.name}.csv")
    with hydra.initialize_config_dir(str(Path("mine").resolve()), "theirs", version_base="1.3"):
        monkeypatch.setattr(HydraConfig.instance(), "cfg", hydra.compose("theirs", return_hydra_config=True))
        assert from_keywords({"config_dir": "mine", "experiment": "x"})[0].source.data == "dimred.csv"
        assert hydra.compose("theirs") == {"lr": 3}
        assert HydraConfig.get().job.name == "theirs"


@pytest.mark.parametrize("chosen", ["hydra/launcher=basic", "hydra/launcher=submitit_local"])
def test_a_launcher_leaves_no_secret_behind(write, tmp_path, chosen):
    if "submitit" in chosen:
        pytest.importorskip("hydra_plugins.hydra_submitit_launcher")
    write("config", "data: https://me:hunter2@example.org/a.csv")
    sweep, jobs = Sweep([chosen], config_path="mine"), tmp_path / "jobs"
    (run,) = sweep.runs
    sweep.launch(lambda number: (jobs / "done").write_text(f"{number} {run.folds}"), 1, jobs)
    assert (jobs / "done").read_text() == "0 5"
    assert not [file for file in jobs.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()]


def test_threads_may_compose_at_once(write):
    names = ["pls", "random", "kernel_pca", "pca_lda"]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda name: from_keywords({"config_dir": "mine", "reducer": name}), names)
    assert [list(run.reducer) for (run,) in found] == [[name] for name in names]
