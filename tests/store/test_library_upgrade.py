"""A stored study outlives an upgrade of the library that its estimators come from.

The studies in scikit_learn_1_9/ were stored under that version by dimred 0.1.0 (version_1) and 0.2.0
(version_2), beside the probabilities that their pipelines then gave. They are never made again.
"""

import json
import math
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import plugins
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import BaggingClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import all_estimators
from support import study_json

import dimred
from dimred.methods.build import build
from dimred.methods.param_migration import migrate_params
from dimred.methods.plain import get_default_params, plain
from dimred.methods.registry import public_name
from dimred.report.outline import outline
from dimred.report.render.pages import markdown

FIXTURES = Path(__file__).parent / "scikit_learn_1_9"
QUICK = {"reducer": "pca", "n_components": 2, "folds": 2, "repeats": 1, "report": False, "n_jobs": 1}
REGRESSION = "sklearn.linear_model.LogisticRegression"
X, y = load_iris(return_X_y=True)


@pytest.mark.parametrize("name", ["version_1", "version_2"])
def test_study_stored_under_1_9_keeps_its_verdict_and_probabilities(name):
    study = dimred.load(FIXTURES / name)
    assert study.verdict.sentence == study_json(FIXTURES / name)["verdict"][0]["sentence"]
    expected = pd.read_csv(FIXTURES / f"{name}_probabilities.csv")
    np.testing.assert_allclose(study.pipeline(trust=True).predict_proba(X[::10]), expected, atol=1e-6)


def test_config_stored_under_1_9_reruns_with_the_same_scores(main):
    main("--config-path", FIXTURES / "version_2", "out=rerun")
    pd.testing.assert_frame_equal(dimred.load("rerun").scores, dimred.load(FIXTURES / "version_2").scores)


def test_only_parameters_that_differ_from_the_defaults_are_stored(tmp_path):
    classifier = BaggingClassifier(LogisticRegression(alpha=2.0), n_estimators=2, max_features=1)
    dimred.compare("iris", classifier=classifier, out=tmp_path, **QUICK)
    expected = {
        "_target_": "sklearn.ensemble.BaggingClassifier",
        "estimator": {"_target_": REGRESSION, "alpha": 2.0},
        "max_features": 1,  # one feature, where the default 1.0 is all
        "n_estimators": 2,
    }
    assert study_json(tmp_path)["settings"]["classifier"]["BaggingClassifier"] == expected
    assert json.loads((tmp_path / "models.json").read_text())[0]["steps"][-1]["spec"] == expected


def test_dimred_estimators_store_their_defaults():
    assert plain(dimred.EigenPCA()) == {"_target_": "dimred.EigenPCA", "n_components": None, "whiten": False}


def test_plug_in_opens_after_its_parameters_are_removed(tmp_path, monkeypatch):
    expected = dimred.compare(X, y, classifier=plugins.Slow(), out=tmp_path, **QUICK).pipeline().predict(X)

    class Upgraded(NearestCentroid):
        def __init__(self):
            super().__init__()

    monkeypatch.setattr(plugins, "Slow", Upgraded)
    np.testing.assert_array_equal(dimred.load(tmp_path).pipeline(trust=True).predict(X), expected)


def test_every_scikit_learn_estimator_is_stored_under_an_importable_name():
    classes = [cls for _, cls in all_estimators()]
    assert [resolve_name(public_name(cls)) for cls in classes] == classes


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (
            {"_target_": "sklearn.ensemble.gradient_boosting.HistGradientBoostingClassifier", "max_iter": 2},
            HistGradientBoostingClassifier(max_iter=2, random_state=0),
        ),
        (
            {"_target_": "sklearn.linear_model.PassiveAggressiveClassifier", "C": 3, "loss": "squared_hinge"},
            SGDClassifier(penalty=None, learning_rate="pa2", eta0=3, random_state=0),
        ),
        (
            {"_target_": "dimred.AutoLogisticRegression", "intercept_scaling": 2, "dual": False},
            dimred.AutoLogisticRegression(intercept_scaling=2, random_state=0),
        ),
    ],
)
def test_spec_stored_by_0_2_builds(spec, expected):
    assert repr(build("classifier", "mine", spec, seed=0)) == repr(expected)


def test_default_params_ignore_an_annotation_that_only_type_checkers_resolve():
    def make_scaler(feature_range: Unimported = (0, 1)):  # noqa: F821
        return MinMaxScaler(feature_range)

    assert get_default_params(make_scaler) == {"feature_range": (0, 1)}


def test_tuple_parameter_survives_storage(tmp_path):
    dimred.compare(X, y, scaler=MinMaxScaler(feature_range=(-1, 1)), out=tmp_path, **QUICK)
    scaled = dimred.load(tmp_path).pipeline()[:3].transform(X)
    assert (scaled.min(), scaled.max()) == pytest.approx((-1, 1))


def test_report_states_a_default_that_is_not_stored():
    study = dimred.compare(X, y, classifier=KNeighborsClassifier(), **QUICK)
    assert "k = 5" in markdown(outline(study.results))


@pytest.mark.parametrize(
    ("target", "stored", "expected"),
    [
        (REGRESSION, {"C": 4, "penalty": "deprecated", "n_jobs": 2, "dual": False}, {"alpha": 0.25}),
        (REGRESSION, {"penalty": "l1", "l1_ratio": None}, {"l1_ratio": 1}),
        (REGRESSION, {"penalty": "l2", "l1_ratio": 0.5}, {"l1_ratio": 0}),
        (REGRESSION, {"penalty": "elasticnet", "l1_ratio": 0.5}, {"l1_ratio": 0.5}),
        (REGRESSION, {"penalty": None, "C": 1.0}, {"alpha": 0, "l1_ratio": 0}),
        (f"{REGRESSION}CV", {"Cs": [2, 4], "l1_ratios": "warn"}, {"alphas": [0.5, 0.25]}),
        (f"{REGRESSION}CV", {"Cs": 10, "penalty": "l1"}, {"alphas": 10, "l1_ratios": [1]}),
        ("dimred.AutoLogisticRegression", {"C": "auto", "warm_start": False}, {"C": "auto"}),
        ("dimred.AutoLogisticRegression", {"C": 1, "penalty": None}, {"C": math.inf, "l1_ratio": 0}),
        ("sklearn.svm.SVC", {"C": 2, "probability": False}, {"C": 2}),
    ],
)
def test_migrate_params_translates_former_parameters(target, stored, expected):
    assert migrate_params(target, stored) == expected


@pytest.mark.parametrize(
    ("target", "params"),
    [
        (REGRESSION, {"alpha": 3, "l1_ratio": 0.5, "solver": "lbfgs", "class_weight": {0: 2}}),
        ("dimred.AutoLogisticRegression", {"C": 3, "tol": 1e-8}),
        ("sklearn.svm.SVC", {"C": 2, "probability": True}),
        ("mine.LogisticRegression", {"C": 2, "penalty": "deprecated"}),
    ],
)
def test_migrate_params_leaves_current_parameters_unchanged(target, params):
    assert migrate_params(target, params) == params


@pytest.mark.parametrize("params", [{"penalty": "l3"}, {"fit_intercpt": False}, {"C": -1}], ids=str)
def test_invalid_parameter_is_refused_and_not_migrated(params):
    with pytest.raises(dimred.InputError, match=next(iter(params))):
        build("classifier", "mine", {"_target_": REGRESSION} | params, seed=0)
