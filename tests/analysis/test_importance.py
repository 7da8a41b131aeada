"""`study.importance` against plain scikit-learn, refitted on the same folds."""

import numpy as np
import pandas as pd
import pytest
from reference_steps import apply_chain, spectra
from sklearn.base import clone
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_wine
from sklearn.decomposition import NMF, PCA, FactorAnalysis, FastICA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.metrics import r2_score
from sklearn.model_selection import (
    PredefinedSplit,
    RepeatedStratifiedKFold,
    cross_val_predict,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler, scale
from support import blobs, shared

import dimred

QUICK = {"repeats": 1, "classifier": "centroid", "verdict": False, "report": False, "n_jobs": 1}
WINE, CULTIVARS = load_wine(return_X_y=True, as_frame=True)


def importance(X, y, reducer, count, scaler="standard", **settings):
    option = reducer if isinstance(reducer, str) else {"mine": reducer}
    study = dimred.compare(X, y, scaler=scaler, reducer=option, n_components=count, **QUICK | settings)
    return study.importance(reducer if isinstance(reducer, str) else "mine")


def folds(y):
    return list(RepeatedStratifiedKFold(n_splits=5, n_repeats=1, random_state=0).split(y, y))


def loadings(frame, suffix=""):
    return frame[[axis + suffix for axis in frame.attrs["stability"]]].to_numpy().T


def turned(axes, towards):
    """At unit length, and with the signs of `towards`."""
    axes = axes / np.linalg.norm(axes, axis=1, keepdims=True)
    return axes * np.sign(np.vecdot(axes, towards))[:, None]


def linear_map(reducer, X, y):
    """The weights of a reducer's scores, by least squares."""
    return np.linalg.lstsq(X - X.mean(axis=0), clone(reducer).fit(X, y).transform(X))[0].T


def vip(pls):
    explained = (pls.x_scores_**2).sum(axis=0) * (pls.y_loadings_**2).sum(axis=0)
    return np.sqrt(len(pls.x_weights_) * pls.x_weights_**2 @ explained / explained.sum())


def pls_axes(X, y):
    return PLSRegression(5, scale=False).fit(X, np.eye(3)[y]).x_rotations_.T


@pytest.mark.parametrize(
    ("reducer", "count", "scaler", "axes_of"),
    [
        ("pca", 6, "standard", lambda X, y: PCA(6).fit(scale(X)).components_),
        ("pca_sklearn", 1, "none", lambda X, y: PCA(1).fit(X).components_),
        ("lda_fisher", 2, "none", lambda X, y: linear_map(LinearDiscriminantAnalysis(), scale(X), y)),
        ("lda_sklearn", 2, "minmax", lambda X, y: linear_map(LinearDiscriminantAnalysis(), scale(X), y)),
        ("pls", 5, "standard", lambda X, y: pls_axes(scale(X), y)),
    ],
)
def test_loadings_their_range_and_their_stability(reducer, count, scaler, axes_of):
    frame, X, y = importance(WINE, CULTIVARS, reducer, count, scaler), WINE.to_numpy(), CULTIVARS.to_numpy()
    assert list(frame.index) == list(WINE)
    whole = turned(axes_of(X, y), loadings(frame))
    refits = np.array([turned(axes_of(X[train], y[train]), whole) for train, _ in folds(y)])
    np.testing.assert_allclose(loadings(frame), whole, atol=1e-7)
    np.testing.assert_allclose(loadings(frame, "_low"), refits.min(axis=0), atol=1e-7)
    np.testing.assert_allclose(loadings(frame, "_high"), refits.max(axis=0), atol=1e-7)
    np.testing.assert_allclose(list(frame.attrs["stability"].values()), np.vecdot(refits, whole).mean(axis=0))
    assert "kept" not in frame


def test_a_share_of_variance_gives_the_axes_that_it_needs():
    frame = importance(WINE, CULTIVARS, "pca", 0.9)
    assert len(loadings(frame)) == PCA(0.9).fit(scale(WINE)).n_components_


def test_an_axis_of_noise_is_unstable_and_a_real_one_is_not():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 200)) + rng.normal(size=(60, 1))
    stability = importance(X, np.arange(60) % 2, "pca", 4).attrs["stability"]
    assert stability["PC1"] > 0.99
    assert stability["PC4"] < 0.7


class ScoresOnly(PLSRegression):
    def fit_transform(self, X, y):
        return self.fit(X, y).transform(X)


@pytest.mark.parametrize(
    "reducer",
    [
        FactorAnalysis(2, random_state=0),  # its components_ are not the weights of its scores
        ScoresOnly(2),
        KernelPCA(2, kernel="linear"),
    ],
    ids=repr,
)
def test_a_linear_plug_in_has_loadings_whatever_it_calls_them(reducer):
    ours = loadings(importance(WINE, CULTIVARS, reducer, 2))
    np.testing.assert_allclose(ours, turned(linear_map(reducer, scale(WINE), CULTIVARS), ours), atol=1e-6)


def test_axes_in_no_order_are_matched_to_their_refits():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(600, 4)) @ rng.normal(size=(4, 4))
    frame = importance(X, np.arange(600) % 2, FastICA(random_state=0), 4)
    assert min(frame.attrs["stability"].values()) > 0.95


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("reducer", "scaler"),
    [("kernel_pca", "standard"), (NMF(max_iter=20), "none"), ("pca", {"mixing": PCA(13)})],
)
def test_there_are_no_loadings_where_scores_are_not_linear_in_the_features(reducer, scaler):
    with pytest.raises(dimred.InputError, match="no loadings"):
        importance(WINE, CULTIVARS, reducer, 2, scaler)


@pytest.mark.parametrize(
    "scaler",
    [
        "log+anova+standard",
        {"mine": make_pipeline(FunctionTransformer(np.log), SelectKBest(k=50), StandardScaler())},
    ],
)
def test_filtered_features_keep_their_names_and_count_their_folds(scaler):
    X, y = spectra()
    table = pd.DataFrame(X).add_prefix("gene")
    frame = importance(table, y, "pls", 2, scaler)
    logs = apply_chain("log", X, y, X)[0] if isinstance(scaler, str) else np.log(X)
    chosen = SelectKBest(k=50).fit(logs, y).get_support()
    assert list(frame.index) == list(table)
    assert list(frame["LV1"] != 0) == list(frame["vip"] > 0) == list(chosen)
    pls = PLSRegression(2, scale=False).fit(scale(logs[:, chosen]), np.eye(3)[y])
    np.testing.assert_allclose(frame["vip"][chosen], vip(pls))

    kept = []
    for train, _ in folds(y):
        rows = apply_chain("log", X[train], y, X)[0] if isinstance(scaler, str) else logs[train]
        kept.append(SelectKBest(k=50).fit(rows, y[train]).get_support())
    np.testing.assert_allclose(frame["kept"], np.mean(kept, axis=0))


def test_a_reducer_that_is_a_filter_counts_its_folds_too():
    X, y = blobs(features=20, gap=0.2)
    frame = importance(X, y, {"_target_": "sklearn.feature_selection.SelectKBest", "_count_": "k"}, 4)
    kept = [SelectKBest(k=4).fit(X[train], y[train]).get_support() for train, _ in folds(y)]
    np.testing.assert_allclose(frame["kept"], np.mean(kept, axis=0))


@pytest.mark.parametrize("classes", [2, 4])
def test_pls_figures_are_scikit_learns_with_preprocessing_inside_the_folds(classes):
    X, y = blobs(rows=80, features=120, classes=classes, gap=0.3)
    X[np.random.default_rng(0).random(X.shape) < 0.05] = np.nan
    frame, Y = importance(X, y, "pls", 3, "anova+standard"), np.eye(classes)[y]

    def fitted(rows):
        prepare = make_pipeline(SimpleImputer(strategy="median"), SelectKBest(k=50), StandardScaler())
        return prepare, PLSRegression(3, scale=False).fit(prepare.fit_transform(X[rows], y[rows]), Y[rows])

    prepare, pls = fitted(slice(None))
    prepared, held_out = prepare.transform(X), np.zeros_like(Y)
    for train, test in folds(y):
        fold_prepare, fold_pls = fitted(train)
        held_out[test] = fold_pls.predict(fold_prepare.transform(X[test]))
    pairs = {
        "r2x": (prepared, pls.inverse_transform(pls.x_scores_)),
        "r2y": (Y, pls.predict(prepared)),
        "q2": (Y, held_out),
    }
    for name, pair in pairs.items():
        assert frame.attrs[name] == pytest.approx(r2_score(*pair, multioutput="variance_weighted")), name


def test_q2_never_learns_from_a_replicate():
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(20), 4)
    X = rng.normal(size=(20, 100))[subject] + 0.1 * rng.normal(size=(80, 100))
    y, settings = subject % 2, QUICK | {"verdict": True}
    study = dimred.compare(X, y, groups=subject, scaler="standard", reducer="pls", n_components=3, **settings)
    fold = study.predictions.sort_values("row")["fold"].to_numpy()
    assert (np.ptp(fold.reshape(20, 4), axis=1) == 0).all()
    expected = r2_score(y, cross_val_predict(PLSRegression(3), X, y, cv=PredefinedSplit(fold)))
    assert study.importance("pls").attrs["q2"] == pytest.approx(expected)


def test_held_out_rows_of_a_single_split_take_no_part():
    X, y = blobs()
    _, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=0)
    changed = X.copy()
    changed[test] *= 3
    before, after = (importance(table, y, "pls", 2, cv="holdout") for table in (X, changed))
    pd.testing.assert_frame_equal(before, after)
    assert before.attrs == after.attrs


def test_a_stored_study_has_the_same_importance(tmp_path):
    study = dimred.compare(*spectra(), scaler="snv+anova", reducer="pls", n_components=2, **QUICK)
    loaded = dimred.load(study.save(tmp_path)).importance("pls")
    pd.testing.assert_frame_equal(loaded, study.importance("pls"))
    assert loaded.attrs == study.importance("pls").attrs


def test_sacurine_has_its_published_figures():
    labels = {"labels": str(shared("data/sacurine_sampleMetadata.tsv")), "read": {"transpose": True}}
    frame = importance(str(shared("data/sacurine_dataMatrix.tsv")), "gender", "pls", 3, **labels)
    assert (round(frame.attrs["r2x"], 3), round(frame.attrs["r2y"], 3)) == (0.275, 0.730)
    assert (frame["vip"].idxmax(), round(frame["vip"].max(), 3)) == ("Testosterone.glucuronide", 2.370)
    assert frame.attrs["q2"] == pytest.approx(0.584, abs=0.05)  # ropls' folds differ
