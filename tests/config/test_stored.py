"""A stored config gives back the settings that it was written from."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from dimred.config.catalog import options
from dimred.config.hydra import Composer
from dimred.config.keywords import from_keywords
from dimred.config.stored import config_text
from dimred.config.sweep import Sweep
from dimred.config.tree import BUILT_IN
from dimred.methods.build import build
from dimred.run import main
from dimred.settings import GROUPS


def reread(runs, *words):
    Path("study").mkdir(exist_ok=True)
    Path("study/config.yaml").write_text(config_text(runs), encoding="utf-8")
    return Sweep(list(words), config_path="study", config_name="config").runs


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["reducer=pls", "classifier=[logreg,knn]", "n_components=[0.9,2]", "train_sizes=[1.0,20]"],
        ["scaler=[log+unit,snv]", "tune.scaler.unit.norm=[l1,l2]", "~classifier.knn.weights"],
        [
            r"data=자료 \${x}.csv",
            "target=1e3",
            "group=false",
            "positive=yes",
            "exclude=[007,???]",
            "features=[10:50]",
            "read.sep=\t",
        ],
        ["-m", "data=wine,iris"],
        ["-m", "data=wine,iris", "seed=0,1", "classifier.knn.n_neighbors=1,3"],
        ["-m", "experiment=wine_tutorial,x"],
    ],
)
def test_the_settings_come_back_without_the_users_folder(runs, write, words):
    write("scaler/unit", "_target_: sklearn.preprocessing.Normalizer")
    write("experiment/x", "scaler: snv+unit\nhydra: {sweeper: {params: {seed: '1,2'}}}")
    first = runs(*words, "out=somewhere")
    assert repr(reread(first)) == repr([replace(run, out=None) for run in first])


def test_plus_adds_to_a_stored_grid(runs):
    assert reread(runs("reducer=lda"), "+reducer=pls") == runs("reducer=[lda,pls]")


def test_a_stored_study_takes_overrides(runs, write):
    write("scaler/unit", "_target_: sklearn.preprocessing.Normalizer")
    first = runs("-m", "scaler=[unit,snv]", "seed=0,1")
    changes = ["scaler=log+unit", "reducer=[pls,lda]", "folds=3"]
    assert reread(first, *changes) == runs("-m", "seed=0,1", *changes)
    assert reread(first, "seed=5") == runs("scaler=[unit,snv]", "seed=5")


def test_the_tree_in_study_json_is_valid_as_keywords(runs):
    (run,) = runs("scaler=[log+snv,none]", "classifier=knn", "tune.classifier.knn.n_neighbors=[1,3]")
    assert from_keywords(json.loads(json.dumps(run.as_tree()))) == [run]


def test_what_cfg_prints_is_a_config(runs, write, capsys):
    words = ["scaler=log+snv", "reducer=pls", "classifier=svm", "target=${x}"]
    main([*words, "--cfg", "job"])
    write("saved", capsys.readouterr().out)
    assert runs(config_name="saved") == runs(*words)


def test_estimators_are_written_as_their_parameters(write):
    steps = make_pipeline(MinMaxScaler(clip=True), SelectKBest(chi2, k=2))
    (run,) = reread(from_keywords({"scaler": {"best": steps}}))
    rebuilt = build("scaler", "best", run.scaler["best"], seed=0)
    assert (rebuilt[0].clip, rebuilt[1].k, rebuilt[1].score_func) == (True, 2, chi2)


def test_no_secret_is_written(runs):
    text = config_text(
        runs(
            "-m", "data=https://me:secret@example.org/a.csv", "labels=http://example.org/b?token=secret,c.csv"
        )
    )
    assert "secret" not in text
    assert "https://example.org/a.csv" in text


def test_the_built_in_options_read_directly_are_what_hydra_composes():
    choices = {group: options(group) for group in GROUPS}
    for choice in {}, choices:
        composed = Composer().compose(choice)
        del composed["hydra"]
        assert BUILT_IN.compose(choice) == composed
