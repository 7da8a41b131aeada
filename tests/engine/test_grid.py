import numpy as np
import plugins
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.decomposition import NMF, FastICA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from support import blobs, plain_pipeline

import dimred
from dimred import run
from dimred.analysis import plan
from dimred.config.keywords import from_keywords
from dimred.engine.grid import Grid

QUICK = {"repeats": 1, "scaler": "standard", "classifier": "centroid"}


def test_a_count_beyond_the_limit_is_skipped_with_the_limit():
    study = dimred.compare("wine", reducer=["pca", "lda"], n_components=[2, 3, 14], **QUICK)
    skipped = study.summary.query("status == 'skipped'").set_index(["reducer", "n_components"])["reason"]
    assert set(skipped.index) == {("lda", 3), ("lda", 14), ("pca", 14)}
    assert "2 (classes - 1)" in skipped["lda", 3]
    assert "13" in skipped["pca", 14]
    assert len(study.scores) == 15
    assert study.scores.notna().all(axis=None)


def test_a_count_beyond_the_rank_is_skipped_if_asked_for_and_absent_under_auto():
    X, y = blobs(features=3)
    X = np.c_[X, X.sum(axis=1)]
    asked = dimred.compare(X, y, reducer="pca", n_components=[3, 4], **QUICK).summary
    assert list(asked["status"]) == ["ok", "skipped"]
    assert "limit on these rows is 3" in asked["reason"][1]
    assert list(dimred.compare(X, y, reducer="pca", **QUICK).summary["n_components"]) == [1, 2, 3]


def test_no_runnable_candidate_is_an_error():
    with pytest.raises(dimred.InputError, match=r"2 \(classes - 1\)"):
        dimred.compare("wine", reducer="lda", n_components=5)


def test_auto_is_a_ladder_that_reaches_ldas_limit():
    (settings,) = from_keywords({})
    grid = Grid(settings, rows=320, feature_names=[""] * 1024, classes=40)
    counts = {reducer.name: each for reducer, each in grid.counts.items()}
    assert counts["lda"][-1] == 39
    assert set(counts["lda"]) < set(counts["pca"])
    assert len(counts["pca"]) < 15


def test_only_the_default_grid_drops_knn_on_a_huge_table():
    default, asked = (
        Grid(from_keywords(s)[0], 800_000, [""] * 100, 3) for s in ({}, {"classifier": ["logreg", "knn"]})
    )
    assert [each.name for each in default.classifiers] == ["logreg"]
    assert [each.name for each in asked.classifiers] == ["logreg", "knn"]
    assert "knn" in default.notes[0]


def test_too_large_a_grid_is_refused():
    with pytest.raises(dimred.InputError, match="limit is 20,000"):
        dimred.compare(*blobs(rows=5, classes=2), reducer=FastICA(), n_components=range(1, 10_000))


def test_skipped_candidates_within_the_limit_are_listed():
    summary = dimred.compare("iris", reducer="pca", n_components=range(1, 101), **QUICK).summary
    assert len(summary) == 100 * len(summary.groupby(["scaler", "classifier"]))


@pytest.mark.parametrize("verdict", [True, False])
def test_study_without_a_working_candidate_is_an_error_with_the_cause(verdict):
    X, y = load_iris(return_X_y=True, as_frame=True)
    scaler = make_column_transformer((StandardScaler(), ["absent column"]))
    with pytest.raises(dimred.InputError, match=r"No candidate .* can run.\nValueError: .*column"):
        dimred.compare(X, y, scaler=scaler, n_components=[1, 3], repeats=1, verdict=verdict, n_jobs=1)


def test_a_failing_candidate_is_recorded_and_the_rest_run():
    study = dimred.compare(
        "iris", reducer="pca", n_components=2, classifier=[plugins.Broken(), "knn"], n_jobs=1
    )
    by_classifier = study.summary.groupby("classifier")[["status", "reason"]].first()
    assert list(by_classifier.loc["Broken"]) == ["failed", "RuntimeError: broken on purpose"]
    assert study.verdict.recommended["pca"]["classifier"] == "knn"


def test_a_pca_that_is_not_orthonormal_fails_its_candidate():
    summary = dimred.compare(
        "iris", reducer=[plugins.SkewedPCA(), "pca"], n_components=2, n_jobs=1, **QUICK
    ).summary
    assert list(summary["status"]) == ["ok", "failed"]
    assert "not orthonormal" in summary["reason"][1]


def test_a_plug_in_that_clips_its_width_is_skipped():
    summary = dimred.compare(
        "iris", reducer=plugins.AtMostTwo(), n_components=[2, 3], n_jobs=1, **QUICK
    ).summary
    assert list(summary["status"]) == ["ok", "skipped"]


def test_plug_ins_with_another_or_no_count_parameter():
    reducers = {
        "own_width": SelectKBest(k=3),
        "counted": {"_target_": "sklearn.feature_selection.SelectKBest", "_count_": "k"},
    }
    summary = dimred.compare("iris", reducer=reducers, n_components=[1, 3], n_jobs=1, **QUICK).summary
    assert list(summary["n_components"]) == [3, 1, 3]
    assert summary["accuracy"][0] == summary["accuracy"][2]


def test_geometry_covers_linear_reducers_only():
    reducers = [
        "pca",
        "pca_sklearn",
        "lda",
        "lda_fisher",
        "lda_sklearn",
        "pca_lda",
        "pls",
        "random",
        "kernel_pca",
        NMF(),
    ]
    study = dimred.compare("iris", reducer=reducers, n_components=2, n_jobs=1, **QUICK | {"scaler": "none"})
    geometry = study.geometry.set_index("reducer")
    assert list(geometry.index) == reducers[:8]
    assert list(geometry["orthonormal"]) == [True, True] + [False] * 6
    assert geometry["within_error"].dropna().lt(1e-10).tolist() == [True] * 4
    assert geometry[["score_correlation", "sklearn_difference"]][:2].lt(1e-10).all(axis=None)


def test_one_axis_has_no_angle():
    (entry,) = dimred.compare("breast_cancer", reducer="lda", **QUICK).results.findings.geometry
    assert (entry["orthonormal"], entry["smallest_angle_deg"]) == (None, None)


def test_singular_scatter_is_noted_for_the_unshrunk_lda():
    assert "singular" in " ".join(
        dimred.compare(*blobs(rows=30, features=40), reducer="lda_fisher", **QUICK).notes
    )


def test_tuned_values_are_candidates_under_one_verdict(tmp_path):
    X, y = blobs(rows=120, gap=0.7)
    tune = {"classifier.svm.C": [0.001, 10], "classifier.svm.kernel": ["rbf", "linear"]}
    settings = QUICK | {"classifier": ["svm", "centroid"], "n_components": 2, "balance": False, "n_jobs": 1}
    study = dimred.compare(X, y, reducer=["pca", "lda"], tune=tune, report=False, out=tmp_path, **settings)
    assert len(study.summary) == 2 * (4 + 1)
    splitter = RepeatedStratifiedKFold(n_repeats=1, random_state=0)
    for row in study.summary.query("reducer == 'pca' and classifier == 'svm'").to_dict("records"):
        pipeline = plain_pipeline("standard", "pca", 2, "svm")
        pipeline[-1].set_params(C=row["classifier.svm.C"], kernel=row["classifier.svm.kernel"])
        assert row["accuracy"] == pytest.approx(cross_val_score(pipeline, X, y, cv=splitter).mean())
    assert set(tune) < set(study.predictions)
    assert dimred.load(tmp_path).summary.equals(study.summary)


def test_the_stored_pipeline_has_the_tuned_value():
    tune = {"classifier.SVC.C": [1e-6, 1], "reducer.lda.shrinkage": [0.1, 0.5]}
    study = dimred.compare("wine", reducer="lda", tune=tune, n_jobs=1, **QUICK | {"classifier": SVC()})
    tuned, pipeline = study.verdict.recommended["lda"].tuned, study.pipeline()
    assert pipeline["classifier"].C == tuned["classifier.SVC.C"] == 1
    assert pipeline["reducer"].shrinkage_ == tuned["reducer.lda.shrinkage"]


@pytest.mark.parametrize("key", ["classifier.centroid.colour", "reducer.pca.n_components", "reducer.none.k"])
def test_what_cannot_be_tuned_is_refused(key):
    with pytest.raises(dimred.InputError):
        dimred.compare("iris", tune={key: [1, 2]}, **QUICK)


def test_a_first_choice_that_fails_on_its_outer_fold_gives_way_to_the_next():
    classifiers = [plugins.FailsOnManyRows(), "naive_bayes"]
    settings = QUICK | {"reducer": "none", "classifier": classifiers, "n_jobs": 1}
    study = dimred.compare(*blobs(rows=100, gap=9), **settings)
    assert set(study.predictions["classifier"]) == {"naive_bayes"}
    assert study.verdict.estimates["none"] == 1


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (200_000, {"repeats": 1000}, "repeats=50 or fewer"),
        (60_000, {"repeats": 1000}, "repeats=166 or fewer"),
        (100_000, {"permutations": 100_000}, "permutations=10000 or fewer"),
    ],
)
def test_a_design_past_a_limit_is_refused_before_any_split_is_made(rows, settings, message, monkeypatch):
    monkeypatch.delattr(plan, "Folds")
    with pytest.raises(dimred.InputError, match=message):
        dimred.compare(*blobs(rows=rows, features=2), **settings)


def test_predictions_that_would_not_fit_in_memory_are_refused(monkeypatch):
    monkeypatch.setattr(plan, "memory", lambda: 3e9)
    with pytest.raises(dimred.InputError, match="half the memory"):
        dimred.compare(*blobs(rows=20_000, classes=20), repeats=400)


def test_a_key_cannot_be_both_tuned_and_swept():
    with pytest.raises(dimred.InputError, match="both tuned and swept"):
        run.main(["-m", "tune.classifier.knn.n_neighbors=[1,3]", "classifier.knn.n_neighbors=1,5"])
