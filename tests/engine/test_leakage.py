"""Changing held-out rows changes nothing that was fitted or selected."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from support import blobs

import dimred
from dimred import data
from dimred.analysis.plan import plan_run
from dimred.config.keywords import from_keywords
from dimred.engine.evaluate import evaluate
from dimred.engine.schemes import main_schemes

GRID = {
    "scaler": ["standard", "minmax", "robust", "log", "anova+standard"],
    "reducer": ["pca", "lda", "pls", "none"],
    "n_components": [1, 2, 0.9],
    "scaler.anova.k": 4,
}


def table(rows=90):
    X, y = blobs(rows=rows, features=6, gap=0.6)
    X[::9, 2] = np.nan
    return X, y


def first_fold(X, y, settings):
    """Its held-out rows, the inner counts that choose for it, and every candidate's predictions."""
    run = plan_run(data.from_arrays(X, y), from_keywords(GRID | {"repeats": 1} | settings)[0])
    scheme = next(main_schemes(run.folds))
    inner = dict(zip([split.key for split in scheme.inner], evaluate(run.work, scheme.inner), strict=True))
    tallies = [inner[key].tallies[0, part] for key, part in scheme.inner_folds[0]]
    split = replace(scheme.outer[0], keep=dict.fromkeys(range(len(run.grid.candidates)), False))
    (outcome,) = evaluate(run.work, [split])
    return split.test, tallies, np.array([kept.predicted for kept in outcome.kept.values()])


@pytest.mark.parametrize(
    ("rows", "settings"),
    [(90, {}), (3000, {"classifier": "logreg"}), (1200, {"classifier": "knn", "scaler": "anova+standard"})],
    ids=["solved exactly", "inner fits stop early", "neighbours by tree"],
)
def test_in_cross_validation(rows, settings):
    X, y = table(rows)
    test, inner, predicted = first_fold(X, y, settings)
    X[test[::2]] = np.random.default_rng(1).normal(0, 1e9, X[test[::2]].shape)
    _, new_inner, new_predicted = first_fold(X, y, settings)
    np.testing.assert_array_equal(new_inner, inner)
    # The rows left alone are predicted as before, so every candidate's model is the same.
    np.testing.assert_array_equal(new_predicted[:, 1::2], predicted[:, 1::2])
    assert (new_predicted[:, ::2] != predicted[:, ::2]).any()


def test_a_folds_choice_and_its_other_predictions_ignore_its_held_out_rows():
    X, y = table()
    before = dimred.compare(X, y, **GRID, repeats=1).predictions.query("fold == 0")
    changed = before["row"].unique()[::2]
    X[changed] = np.random.default_rng(1).normal(0, 1e3, X[changed].shape)
    after = dimred.compare(X, y, **GRID, repeats=1).predictions.query("fold == 0")
    pd.testing.assert_frame_equal(*(each[~each["row"].isin(changed)] for each in (before, after)))


@pytest.mark.parametrize("verdict", [True, False])
def test_with_a_test_table(verdict):
    X, y = table(120)
    rng = np.random.default_rng(0)
    tests = (X[90:], y[90:]), (rng.normal(50, 100, (30, 6)), rng.permutation(y[90:]))
    first, second = (
        dimred.compare(X[:90], y[:90], test_data=test, verdict=verdict, **GRID).results for test in tests
    )
    assert first.findings.geometry == second.findings.geometry
    for ours, theirs in zip(first.models, second.models, strict=True):
        assert ours.setting == theirs.setting
        np.testing.assert_equal(asdict(ours), asdict(theirs))
    assert not first.scores.equals(second.scores)


def test_the_callers_array_is_neither_changed_nor_needed_afterwards():
    X, y = table()
    kept = X.copy()
    expected = dimred.compare(X, y, **GRID, repeats=1).geometry
    study = dimred.compare(X, y, **GRID, repeats=1, verdict=False)
    np.testing.assert_array_equal(X, kept)
    X[:] = 0
    assert study.geometry.equals(expected)
