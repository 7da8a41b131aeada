import json
import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reference_steps import spectra
from sklearn import config_context
from sklearn.base import clone
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.decomposition import FastICA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler
from support import blobs, plain_pipeline, unweighted

import dimred
from dimred.config.catalog import options
from dimred.config.tree import built_in
from dimred.methods.registry import built_in_names

FIXTURE = Path(__file__).parent / "version_1"
QUICK = {"repeats": 1, "folds": 2, "verdict": False, "report": False, "n_jobs": 1}
SCALERS = ["none", "standard", "minmax", "robust", "pareto", "log", "snv"]  # the rest: test_chains.py
CANDIDATES = (
    [(scaler, reducer, "logreg") for scaler in SCALERS for reducer in ("pca", "none")]
    + [("standard", reducer, "logreg") for reducer in options("reducer")]
    + [("minmax", "lda", classifier) for classifier in options("classifier")]
)


def assert_refits(pipeline, X, y):
    """Assert that pickling, cloning and fitting again on the training rows change no prediction."""
    expected = list(pipeline.predict(X))
    unpickled = pickle.loads(pickle.dumps(pipeline))
    assert list(unpickled.predict(X)) == expected
    for estimator in unpickled, clone(pipeline):
        assert list(estimator.fit(X, y).predict(X)) == expected


@pytest.mark.parametrize(("scaler", "reducer", "classifier"), list(dict.fromkeys(CANDIDATES)))
def test_a_stored_pipeline_is_the_plain_one_fitted_on_all_rows(tmp_path, scaler, reducer, classifier):
    X, y = blobs(rows=150)
    y = np.array(["b", "a", "c"])[y]
    dimred.compare(
        X[:90], y[:90], scaler=scaler, reducer=reducer, **unweighted(classifier), n_components=2, **QUICK
    ).save(tmp_path)
    stored, plain = (
        dimred.load(tmp_path).pipeline(),
        plain_pipeline(scaler, reducer, 2, classifier).fit(X[:90], y[:90]),
    )
    assert isinstance(stored, Pipeline)
    assert list(stored.predict(X[90:])) == list(plain.predict(X[90:]))
    assert_refits(stored, X[:90], y[:90])
    if hasattr(plain, "predict_proba"):
        np.testing.assert_allclose(stored.predict_proba(X[90:]), plain.predict_proba(X[90:]), atol=1e-4)


def test_two_classes_and_the_callers_own_layout():
    X, y = load_digits(return_X_y=True, n_class=2)  # some pixels are constant, and left out
    pipeline = dimred.compare(
        X, y, scaler="none", reducer="pca", **unweighted("logreg"), n_components=1, **QUICK
    ).pipeline()
    expected = plain_pipeline("none", "pca", 1, "logreg").fit(X, y).predict_proba(X)
    np.testing.assert_allclose(pipeline.predict_proba(X), expected, atol=1e-5)


def test_every_built_in_method_is_trusted():
    groups = {group: options(group) for group in ("scaler", "reducer", "classifier")}
    targets = {spec["_target_"] for group in groups for spec in built_in(groups)[group].values() if spec}
    assert targets <= set(built_in_names())


@pytest.mark.parametrize("classifier", options("classifier"))
@pytest.mark.parametrize(("scaler", "reducer"), [("none", "none"), ("pareto", "none"), ("standard", "pca")])
def test_by_default_the_stored_pipeline_predicts_a_test_table_as_the_study_did(
    tmp_path, scaler, reducer, classifier
):
    X, y = blobs(rows=200)
    X, y = X * [1, 100, 0.01, 1, 5], np.where(y == 2, "rare", "common")
    settings = {"scaler": scaler, "reducer": reducer, "classifier": classifier, "n_components": 2}
    study = dimred.compare(
        X[:120], y[:120], test_data=(X[120:], y[120:]), **QUICK | settings | {"verdict": True}
    )
    pipeline, held_out = dimred.load(study.save(tmp_path)).pipeline(), study.predictions
    assert_refits(pipeline, X[:120], y[:120])
    assert list(pipeline.predict(X[120:])) == list(held_out["predicted"])
    if len((probabilities := held_out.filter(like="probability_")).columns):
        np.testing.assert_allclose(pipeline.predict_proba(X[120:]), probabilities, atol=1e-4)


def stored_numbers(folder):
    text = " ".join(path.read_text() for path in folder.glob("*.json"))
    arrays = [array.ravel() for path in folder.glob("*.npz") for array in np.load(path).values()]
    numbers = np.array(re.findall(r"-?\d+\.\d+", text), float)
    return np.concatenate([numbers, *(array for array in arrays if array.dtype.kind == "f")])


@pytest.mark.parametrize("cv", ["kfold", "holdout"])
def test_only_the_recommended_pipeline_keeps_its_rows_and_the_others_need_the_table(tmp_path, cv):
    X, y = blobs()
    study = dimred.compare(X, y, scaler="none", classifier="knn", n_components=2, cv=cv, **QUICK)
    loaded, best = dimred.load(study.save(tmp_path)), study.model().setting.reducer
    assert np.isin(X, stored_numbers(tmp_path)).sum() <= 3 * X.shape[1]  # the extremes and the medians
    assert list(loaded.pipeline().predict(X)) == list(study.pipeline().predict(X))
    with pytest.raises(dimred.InputError, match="data="):
        loaded.pipeline("none")
    with pytest.raises(dimred.InputError, match="not the one that was studied"):
        loaded.pipeline("none", data=(X + 1, y))

    (tmp_path / "training_rows.npz").unlink()
    shared = dimred.load(tmp_path)
    assert shared.scores.equals(study.scores)
    for reducer in best, "none":
        expected = study.pipeline(reducer).predict_proba(X)
        np.testing.assert_allclose(shared.pipeline(reducer, data=(X, y)).predict_proba(X), expected)


@pytest.mark.parametrize(("kept", "pipelines"), [("none", 0), ("needed", 1), ("all", 3)])
def test_which_training_rows_are_kept_is_a_setting(tmp_path, kept, pipelines):
    X = load_iris().data
    dimred.compare("iris", classifier="knn", n_components=2, training_rows=kept, out=tmp_path, **QUICK)
    loaded = dimred.load(tmp_path)
    assert len(loaded.results.training_rows) == pipelines
    assert (loaded.pipeline("none").predict(X) == "setosa").sum() == 50  # from the table, which is at hand


def test_a_plug_in_is_built_only_on_trust(tmp_path):
    X, y = load_iris(return_X_y=True)
    study = dimred.compare(X, y, reducer=FastICA(), n_components=2, **QUICK)
    loaded = dimred.load(study.save(tmp_path))
    with pytest.raises(dimred.InputError, match=r"FastICA(.|\n)*trust"):
        loaded.pipeline()
    assert list(loaded.pipeline(trust=True).predict(X)) == list(study.pipeline().predict(X))


def test_an_edited_study_runs_nothing(tmp_path):
    folder = shutil.copytree(FIXTURE, tmp_path / "study")
    recipes = json.loads((folder / "models.json").read_text())
    for recipe in recipes:
        recipe["steps"]["classifier"]["C"] = [{"_target_": "os.mkdir", "_args_": [str(tmp_path / "ran")]}]
    (folder / "models.json").write_text(json.dumps(recipes))
    with pytest.raises(dimred.InputError, match=r"os\.mkdir"):
        dimred.load(folder).pipeline()
    assert not (tmp_path / "ran").exists()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classifier", ["logreg", "knn"])
def test_the_pipeline_carries_feature_names_to_its_output(classifier):
    X, y = load_iris(return_X_y=True, as_frame=True)
    settings = {"scaler": "anova+standard", "scaler.anova.k": 2, "reducer": "none", "classifier": classifier}
    pipeline = dimred.compare(X, y, **settings, **QUICK).pipeline()
    expected, petals = list(pipeline.predict(X)), ["petal length (cm)", "petal width (cm)"]
    assert list(pipeline[:-1].get_feature_names_out()) == petals
    assert list(pipeline.set_output(transform="pandas")[:-1].transform(X).columns) == petals
    assert list(pipeline.predict(X)) == expected
    assert list(pipeline.set_output(transform="default").predict(X)) == expected


@pytest.mark.parametrize(
    ("labels", "settings"),
    [
        ([0.5, 1.5, 2.5], {"reducer": "pca", "classifier": "knn"}),
        (["b", "a", "c"], {"reducer": SelectKBest(f_regression, k=2), "classifier": "logreg"}),
        (["b", "a", "c"], {"reducer": PLSRegression(), "classifier": "logreg"}),
        ([0, 1, 2], {"reducer": "lda_sklearn", "classifier": "logreg", "n_components": 0.6}),
        ([0, 1, 2], {"scaler": MaxAbsScaler(), "reducer": "lda", "classifier": "logreg"}),
    ],
    ids=["fractional labels", "a step that needs codes", "two outputs", "a share", "groups after a plug-in"],
)
def test_a_pipeline_that_is_fitted_on_opening_is_the_one_that_was_scored(tmp_path, labels, settings):
    rng, groups = np.random.default_rng(3), np.arange(150) // 5
    X = rng.normal(size=(30, 15))[groups] + 0.1 * rng.normal(size=(150, 15)) + 0.6 * (groups % 3)[:, None]
    y = np.array(labels)[groups % 3]
    settings = QUICK | {"scaler": "standard", "n_components": 2, "cv": "holdout", "verdict": True} | settings
    held_out = dimred.compare(X, y, groups, out=tmp_path, training_rows="none", **settings).predictions
    pipeline = dimred.load(tmp_path).pipeline(trust=True, data=(X, y))
    assert list(pipeline.predict(X[held_out["row"]])) == list(held_out["predicted"])
    np.testing.assert_allclose(
        pipeline.predict_proba(X[held_out["row"]]), held_out.filter(like="probability"), atol=1e-3
    )
    train = np.setdiff1d(np.arange(len(y)), held_out["row"])
    assert_refits(pipeline, X[train], y[train])


@pytest.mark.parametrize("scaler", [name for name in options("scaler") if name != "none"] + ["log+minmax"])
def test_each_step_of_a_stored_pipeline_refits_alone(scaler):
    X, y = spectra(points=20)
    pipeline = dimred.compare(X, y, scaler=scaler, reducer="pca", n_components=2, **QUICK).pipeline()
    expected = pipeline.predict_proba(X)
    for index, (_, step) in enumerate(pipeline.steps):
        step.fit(pipeline[:index].transform(X) if index else X, y)
    np.testing.assert_allclose(pipeline.predict_proba(X), expected, atol=1e-4)


@pytest.mark.parametrize(("name", "reference"), [("standard", StandardScaler()), ("minmax", MinMaxScaler())])
def test_stored_scaler_continues_with_partial_fit(name, reference):
    X, y = blobs()
    scaler = dimred.compare(X[:60], y[:60], scaler=name, n_components=2, **QUICK).pipeline()["scaler"]
    np.testing.assert_allclose(
        scaler.partial_fit(X[60:]).transform(X), reference.fit_transform(X), atol=1e-12
    )


def test_stored_pipeline_works_in_a_grid_search_with_weights_and_pandas_output():
    X, y = load_iris(return_X_y=True, as_frame=True)
    settings = {"scaler": "standard", "reducer": "pca", "n_components": 2, **unweighted("logreg")}
    pipeline, weights = dimred.compare(X, y, **settings, **QUICK).pipeline(), 1.0 + y.to_numpy()
    search = GridSearchCV(clone(pipeline).set_output(transform="pandas"), {"classifier__C": [1e-4, 1]}, cv=2)
    assert search.fit(X, y, classifier__sample_weight=weights).best_params_ == {"classifier__C": 1}
    reference = plain_pipeline("standard", "pca", 2, "logreg").fit(
        X, y, logisticregression__sample_weight=weights
    )
    np.testing.assert_allclose(search.predict_proba(X), reference.predict_proba(X), atol=1e-5)


def test_stored_pipeline_routes_metadata_and_takes_a_passthrough_classifier():
    X, y = blobs()
    settings = {"scaler": "none", "reducer": "pca", "n_components": 2, **unweighted("logreg")}
    pipeline, weights = dimred.compare(X, y, **settings, **QUICK).pipeline(), 1.0 + y
    expected = clone(pipeline).fit(X, y, classifier__sample_weight=weights).predict_proba(X)
    with config_context(enable_metadata_routing=True):
        pipeline["classifier"].set_fit_request(sample_weight=True)
        np.testing.assert_allclose(pipeline.fit(X, y, sample_weight=weights).predict_proba(X), expected)
    assert pipeline.set_params(classifier="passthrough").fit(X, y).transform(X).shape == (len(X), 2)


@pytest.mark.parametrize("name", ["version_1", "version_2"])
def test_pipeline_of_an_earlier_format_refits(name):
    X, y = load_wine(return_X_y=True, as_frame=True)
    for reducer in "pca", "lda":
        assert_refits(dimred.load(FIXTURE.with_name(name)).pipeline(reducer), X, "class_" + y.astype(str))


def test_the_plotted_scores_and_unwanted_columns_do_not_give_the_table_back():
    X, y = blobs(rows=210, features=17, classes=7)
    frame = pd.DataFrame(X).add_prefix("f")
    results = dimred.compare(
        frame, y, reducer=["pca", "lda", "pls"], features=list(frame)[:16], **QUICK
    ).results
    assert sum(len(plot.axes) for plot in results.details[0].score_plots) <= 16 * 3 / 4
    assert not results.samples[0].samples.columns
