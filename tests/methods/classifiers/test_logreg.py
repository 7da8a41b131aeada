import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import blobs

import dimred
from dimred.errors import InputError
from dimred.methods.build import build
from dimred.methods.classifiers import softmax
from dimred.methods.classifiers.logreg import AutoLogisticRegression, fitted_state, predict_path
from dimred.methods.classifiers.problem import PADDING, Problems, View, stack

EXACT = {"solver": "newton-cholesky", "tol": 1e-10}
AUTO = AutoLogisticRegression(C="auto", class_weight="balanced", **EXACT)


def reference(width, **params):
    """What the docs say that C=auto is."""
    params = {"class_weight": "balanced"} | EXACT | params
    return make_pipeline(StandardScaler(), LogisticRegression(alpha=1 / min(10, 100 / width), **params))


def path_scores(model, views, y, counts, rough=False):
    """(counts, views, rows, classes)."""
    problems = Problems(views, np.tile(y, (len(views), 1)), y.max() + 1, counts, rough)
    return np.array([answers.scores() for answers in predict_path(model, problems)])


@pytest.mark.parametrize(
    "params", [{}, {"fit_intercept": False}, {"class_weight": {0: 5}}, {"solver": "lbfgs"}]
)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_auto_is_a_standard_scaler_and_scikit_learns_regression(params, unit):
    X, y = load_wine(return_X_y=True)
    ours = clone(AUTO).set_params(**params).fit(X * unit, y).predict_proba(X * unit)
    np.testing.assert_allclose(ours, reference(13, **params).fit(X, y).predict_proba(X), atol=1e-6)


def test_forty_classes_halve_c():
    X, y = blobs(rows=200, features=20, classes=40)
    expected = reference(40).fit(X, y).predict_proba(X)  # the C of twice the columns
    np.testing.assert_allclose(clone(AUTO).fit(X, y).predict_proba(X), expected, atol=1e-6)
    np.testing.assert_allclose(path_scores(AUTO, [View.of_rows(X, X)], y, (20,))[0, 0], expected, atol=1e-4)


def test_numeric_c_is_the_inverse_of_alpha():
    X, y = blobs()
    expected = LogisticRegression(alpha=100).fit(X, y).coef_
    np.testing.assert_array_equal(AutoLogisticRegression(C=0.01).fit(X, y).coef_, expected)


@pytest.mark.parametrize(
    ("params", "alpha"), [({}, 1), ({"alpha": 50}, 50), ({"C": 0.02}, 50), ({"alpha": 0}, 0)], ids=str
)
def test_compare_uses_the_penalty_of_scikit_learns_estimator(params, alpha):
    X, y = blobs(rows=200, gap=0.5)
    classifier = LogisticRegression(tol=1e-8, max_iter=1000, **params)
    settings = {"scaler": "none", "reducer": "none", "classifier": classifier, "n_jobs": 1}
    study = dimred.compare(X[:150], y[:150], test_data=(X[150:], y[150:]), **settings)
    expected = LogisticRegression(alpha=alpha, **EXACT).fit(X[:150], y[:150]).predict_proba(X[150:])
    np.testing.assert_allclose(study.predictions.filter(like="probability_"), expected, atol=1e-4)
    np.testing.assert_allclose(study.pipeline().predict_proba(X[150:]), expected, atol=1e-4)


@pytest.mark.parametrize("params", [{"C": "big"}, {"C": -1}, {"C": "auto", "solver": "guess"}])
def test_a_bad_parameter_is_refused_before_any_fit(params):
    with pytest.raises(InputError, match=list(params)[-1]):
        build("classifier", "logreg", AutoLogisticRegression(**params), 0)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_rotation_of_standardised_columns_gives_the_weights_of_the_columns(classes):
    X, y = blobs(rows=31, features=40, classes=classes)
    scaler = StandardScaler().fit(X)
    basis = np.linalg.svd(scaler.transform(X))[2][:30] / scaler.scale_
    scores = basis @ (X - scaler.mean_).T
    state = fitted_state(AUTO, View(scores, scores[:, :0], None, 40), y, basis, scaler.mean_)
    plain = clone(AUTO).fit(X, y)
    np.testing.assert_allclose(state["coef_"], plain.coef_, atol=1e-4)
    np.testing.assert_allclose(state["intercept_"], plain.intercept_, atol=1e-4)


@pytest.mark.parametrize("rough", [False, True])
@pytest.mark.parametrize("C", ["auto", 1.0])
def test_a_fit_does_not_depend_on_the_rest_of_its_batch(C, rough):
    X, y = blobs(rows=300, features=40, classes=6)
    noise = np.random.default_rng(0).normal(size=X.shape)
    views = [View.of_rows(rows, rows[:20]) for rows in (X, noise, 5 * X + noise)]
    model, counts = clone(AUTO).set_params(C=C), (2, 20, 40)
    alone = np.concatenate([path_scores(model, [view], y, counts, rough) for view in views], axis=1)
    np.testing.assert_allclose(path_scores(model, views, y, counts, rough), alone, atol=1e-12)


def test_a_rough_fit_is_near_the_optimum_and_no_held_out_row_has_a_say_in_it():
    X, y = blobs(rows=600, features=20, classes=6, gap=0.5)
    view, counts = View.of_rows(X, X[:100]), (3, 20)
    rough = path_scores(AUTO, [view], y, counts, rough=True)
    assert 1e-6 < np.abs(rough - path_scores(AUTO, [view], y, counts)).max() < 0.05
    poisoned = View.of_rows(X, np.vstack([X[:50], 1e6 * X[50:100]]))
    np.testing.assert_array_equal(path_scores(AUTO, [poisoned], y, counts, True)[:, :, :50], rough[:, :, :50])


@pytest.mark.parametrize("copy_cells", [0, softmax.COPY_CELLS])
@pytest.mark.parametrize("warp", [np.positive, np.sinh, np.sign])
def test_many_rows_reach_the_optimum_whether_or_not_they_are_gaussian(warp, copy_cells, monkeypatch):
    monkeypatch.setattr(softmax, "COPY_CELLS", copy_cells)
    X, y = blobs(rows=softmax.TALL_ROWS + 1, features=6)
    X, counts = warp(X[:, [0, 1, 2, 3, 4, 4]]), (1, 3, 6)
    for model in AUTO, LogisticRegression(**EXACT):
        for k, (scores,) in zip(counts, path_scores(model, [View.of_rows(X, X)], y, counts), strict=True):
            plain = clone(model).fit(X[:, :k], y).predict_proba(X[:, :k])
            np.testing.assert_allclose(scores, plain, atol=1e-4)


@pytest.mark.parametrize("C", ["auto", 1.0])
def test_folds_of_different_sizes_get_their_own_answers_in_one_batch(C):
    X, y = blobs(rows=400, features=12, classes=4)
    model = AutoLogisticRegression(C=C, class_weight="balanced", tol=1e-8, max_iter=1000)
    views = [View.of_rows(X[:rows], X[rows:]) for rows in (300, 260)]
    labels = stack([y[:300], y[:260]], PADDING)
    (answers,) = predict_path(model, Problems(views, labels, 4, (12,)))
    for rows, ours in zip((300, 260), answers.scores(), strict=True):
        theirs = model.set_params(solver="newton-cg").fit(X[:rows], y[:rows]).predict_proba(X[rows:])
        np.testing.assert_allclose(ours[: len(theirs)], theirs, atol=1e-4)
