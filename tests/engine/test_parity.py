"""The engine's fold scores are those of a plain scikit-learn Pipeline."""

from functools import cache

import hard_cases
import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score, roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler, normalize
from support import KEYS, blobs, plain_pipeline, unweighted

import dimred
from dimred.config.catalog import options
from dimred.engine import evaluate, preprocess
from dimred.methods.classifiers import softmax
from dimred.methods.classifiers.logreg import auto_penalty
from dimred.methods.sample import Sample

QUICK = ["logreg", "knn", "naive_bayes", "centroid"]
METRICS = ["accuracy", "balanced_accuracy", "f1_macro"]
SCALERS = ["none", "standard", "minmax", "robust", "pareto", "log", "snv"]  # the rest: test_chains.py
GAMMA = 1e-4  # with the default, raw Wine's kernel is the identity, and rounding picks its eigenvectors
PARAMS = {"classifier.forest.n_estimators": 3, "reducer.kernel_pca.gamma": GAMMA}


@cache
def compute_reference_metrics(truth, predicted):
    """Cached, since many candidates predict alike."""
    pair = truth, predicted
    return accuracy_score(*pair), balanced_accuracy_score(*pair), f1_score(*pair, average="macro")


def assert_parity(X, y, scores, folds=3):
    splits = list(RepeatedStratifiedKFold(n_splits=folds, n_repeats=1, random_state=0).split(X, y))
    assert len(scores)
    for transformers, part in scores.groupby(KEYS[:3]):
        pipeline = plain_pipeline(*transformers, "centroid")
        pipeline.steps[-1] = ("classifier", "passthrough")  # fitted once for all classifiers
        pipeline.set_params(**{key: GAMMA for key in pipeline.get_params() if key == "kernelpca__gamma"})
        if np.isnan(X).any():
            pipeline.steps.insert(0, ("impute", SimpleImputer(strategy="median")))
        for fold, (train, test) in enumerate(splits):
            X_train, X_test = pipeline.fit_transform(X[train], y[train]), pipeline.transform(X[test])
            for row in part[part["fold"] == fold].itertuples():
                classifier = plain_pipeline("none", "none", None, row.classifier)[-1]
                if row.classifier == "forest":
                    classifier.set_params(n_estimators=3)
                predicted = classifier.fit(X_train, y[train]).predict(X_test)
                expected = compute_reference_metrics(tuple(y[test].tolist()), tuple(predicted.tolist()))
                actual = [getattr(row, metric) for metric in METRICS]
                assert actual == pytest.approx(expected, abs=1e-12), (*transformers, row.classifier)


@cache
def wine_grid():
    grid = {"scaler": SCALERS, "reducer": options("reducer"), **unweighted(options("classifier"))}
    return dimred.compare("wine", **grid, n_components=[1, 2], folds=2, repeats=1, verdict=False, **PARAMS)


@pytest.mark.parametrize("reducer", options("reducer"))
@pytest.mark.parametrize("scaler", SCALERS)
def test_every_scaler_reducer_and_classifier(scaler, reducer):
    scores = wine_grid().scores.query("scaler == @scaler and reducer == @reducer")
    # Rows that sum to zero have a singular covariance, which scikit-learn's QDA refuses too.
    assert set(options("classifier")) - set(scores["classifier"]) == (
        {"qda"} if (scaler, reducer) == ("snv", "none") else set()
    )
    assert_parity(*load_wine(return_X_y=True), scores, folds=2)


def with_gaps():
    X, y = blobs(rows=120, features=6)
    return np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X), y


TABLES = {
    "two classes, raw units": (lambda: load_breast_cancer(return_X_y=True), [1, 4, 30]),
    "ten classes": (lambda: tuple(part[:450] for part in load_digits(return_X_y=True)), [2, 9, 26]),
    "many classes": (lambda: blobs(rows=390, features=12, classes=26), [1, 11]),
    "wide": (lambda: blobs(rows=45, features=150, gap=0.2), [2, 20]),
    "tall": (lambda: blobs(rows=9000, features=4), [1, 3]),
    "gaps": (with_gaps, [2, 5]),
    "shares": (lambda: blobs(features=9), [0.5, 0.95]),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_shape(name):
    make, counts = TABLES[name]
    X, y = make()
    settings = {"reducer": ["pca", "lda", "none"], **unweighted(QUICK), "n_components": counts}
    study = dimred.compare(X, y, **settings, folds=3, repeats=1, verdict=False)
    assert "failed" not in set(study.summary["status"])
    assert_parity(X, y, study.scores)


@pytest.mark.parametrize("reducer", ["pca", "lda", "none"])
@pytest.mark.parametrize("scaler", ["none", "standard"])
def test_the_default_classifiers_and_their_probabilities(scaler, reducer):
    """Class-weighted logistic regression on standardised scores, and neighbours' votes over class sizes."""
    X, y = (part[:140] for part in load_wine(return_X_y=True))  # 59, 71 and 10 rows
    settings = {"scaler": scaler, "reducer": reducer, "n_components": 2, "repeats": 1, "metric": "roc_auc"}
    for classifier in "logreg", "knn":
        study = dimred.compare(X, y, classifier=classifier, **settings)
        splits = RepeatedStratifiedKFold(n_repeats=1, random_state=0).split(X, y)
        for fold, (train, test) in enumerate(splits):
            pipeline = plain_pipeline(scaler, reducer, 2, classifier)
            if classifier == "logreg":
                pipeline.steps.insert(-1, ("units", StandardScaler()))
                pipeline[-1].set_params(
                    alpha=1 / auto_penalty(13 if reducer == "none" else 2), class_weight="balanced"
                )
            theirs = pipeline.fit(X[train], y[train]).predict_proba(X[test])
            if classifier == "knn":
                theirs = normalize(theirs / np.bincount(y[train]), "l1")
            ours = study.predictions.query("fold == @fold")
            np.testing.assert_allclose(ours.filter(like="probability_"), theirs, atol=1e-4)
            assert list(ours["predicted"]) == list(theirs.argmax(axis=1))
            auc = roc_auc_score(y[test], ours.filter(like="probability_"), multi_class="ovr")
            assert study.scores["roc_auc"][fold] == pytest.approx(auc)


def test_tied_neighbours_fall_as_in_scikit_learn():
    rng = np.random.default_rng(0)
    for X, y in (
        load_iris(return_X_y=True),
        (rng.integers(0, 3, (300, 4)).astype(float), rng.integers(0, 3, 300)),
    ):
        study = dimred.compare(X, y, scaler="none", reducer="none", **unweighted("knn"), folds=3, repeats=1)
        assert_parity(X, y, study.scores)


@pytest.mark.parametrize(
    "name",
    [
        "pca_large_offset",
        "pca_float32_offset",
        "pca_wide",
        "pca_randomized_auto",
        "missing_value",
        "lda_perfect_feature",
        "lda_constant_column",
        "lda_collinear",
        "lda_auto_shrinkage_ratio",
        "lda_dominant_factors",
    ],
)
def test_hard_cases(name):
    X, y = getattr(hard_cases, name)()
    settings = {"reducer": ["pca", "lda"], **unweighted(QUICK), "n_components": [1, 3]}
    assert_parity(X, y, dimred.compare(X, y, **settings, folds=3, repeats=1, verdict=False).scores)


def test_a_streamed_table_scores_as_one_held_whole(monkeypatch):
    X, y = blobs(rows=6000, features=100, gap=0.2)
    X[::7, 3] = np.nan
    settings = {
        "scaler": ["standard", "minmax"],
        "classifier": "logreg",
        "n_components": 2,
        "folds": 2,
        "repeats": 1,
    }
    whole = dimred.compare(X, y, **settings, verdict=False).scores
    monkeypatch.setattr(evaluate, "Sample", lambda *arguments: Sample(*arguments, kept_cells=0))
    assert dimred.compare(X, y, **settings, verdict=False).scores.equals(whole)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "model", [LogisticRegression(max_iter=2), KNeighborsClassifier(weights="distance")], ids=repr
)
def test_parameters_that_a_shortcut_does_not_cover_are_honoured(model):
    X, y = load_wine(return_X_y=True)
    study = dimred.compare(X, y, scaler="none", reducer="none", classifier=model, repeats=1, verdict=False)
    splits = RepeatedStratifiedKFold(n_repeats=1, random_state=0).split(X, y)
    assert list(study.scores["accuracy"]) == [model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in splits]


@pytest.mark.parametrize("classifier", [["logreg", "knn"], ["gaussian"]], ids=["threads", "processes"])
def test_results_do_not_depend_on_n_jobs(classifier):
    one, two = (
        dimred.compare("wine", classifier=classifier, n_components=[1, 2], repeats=2, n_jobs=n)
        for n in (1, 2)
    )
    assert one.scores.equals(two.scores)
    assert one.verdict == two.verdict


@pytest.mark.parametrize("factor", [1e-6, 1, 1e6])
def test_a_huge_tables_scores_in_float32_give_the_same_answers(monkeypatch, factor):
    X, y = blobs(rows=7000, features=12, gap=0.4)
    X = X * np.geomspace(1, 1e3, 12) * factor
    settings = {"classifier": "logreg", "n_components": [2, 12], "folds": 4, "repeats": 1, "scaler": "none"}
    usual = dimred.compare(X, y, **settings)
    monkeypatch.setattr(preprocess, "HUGE_VALUES", 0)
    monkeypatch.setattr(softmax, "COPY_CELLS", 0)
    spare = dimred.compare(X, y, **settings)
    np.testing.assert_allclose(*(s.predictions.filter(like="probability") for s in (spare, usual)), atol=2e-4)
    for reducer in "pca", "none":
        np.testing.assert_allclose(*(s.pipeline(reducer).predict_proba(X) for s in (spare, usual)), atol=2e-4)
