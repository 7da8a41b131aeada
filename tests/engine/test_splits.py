import numpy as np
import plugins
import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_predict, train_test_split
from sklearn.neighbors import NearestCentroid
from support import blobs

import dimred
from dimred import data
from dimred.analysis import diagnostics
from dimred.config.keywords import from_keywords
from dimred.engine.schemes import labellings, main_schemes
from dimred.engine.splits import Folds

ONE_CANDIDATE = {"scaler": "none", "reducer": "none", "classifier": "centroid", "repeats": 1}


def folds_of(X, y, groups=None, **settings):
    return Folds(data.from_arrays(X, y, groups), from_keywords(settings)[0])


def test_splits_are_scikit_learns():
    X, y = blobs(rows=101)
    expected = RepeatedStratifiedKFold(n_splits=4, n_repeats=3, random_state=7).split(X, y)
    ours = [split for repeat in folds_of(X, y, folds=4, repeats=3, seed=7).by_repeat() for split in repeat]
    for split, (train, test) in zip(ours, expected, strict=True):
        assert (list(split.train), list(split.test)) == (list(train), list(test))
    (split,) = folds_of(X, y, cv="holdout", seed=7).first
    train, test = train_test_split(np.arange(101), test_size=0.3, stratify=y, random_state=7)
    assert (list(split.train), list(split.test)) == (list(train), list(test))


@pytest.mark.parametrize("cv", ["kfold", "holdout", "loo"])
@pytest.mark.parametrize("pure", [True, False], ids=["one class a group", "mixed groups"])
def test_no_fit_anywhere_is_applied_to_a_group_it_saw(cv, pure, monkeypatch):
    monkeypatch.setattr(diagnostics, "score_plot", lambda *_: None)  # which shows training rows, and says so
    X, y = blobs(rows=72)
    groups = np.arange(72) % 18 if pure else np.arange(72) // 6
    plugins.Spy.calls.clear()
    settings = ONE_CANDIDATE | {"scaler": plugins.Spy(), "reducer": "pca", "n_components": [1, 2]}
    dimred.compare(
        np.c_[groups, X], y, groups, **settings, cv=cv, train_sizes=[0.6], permutations=2, n_jobs=1
    )
    assert len(plugins.Spy.calls) > 25
    assert not any(np.intersect1d(fitted, applied).size for fitted, applied in plugins.Spy.calls)


def test_groups_reach_ldas_choice_of_shrinkage():
    rng, groups = np.random.default_rng(3), np.arange(120) // 5
    y = groups % 2
    X = rng.normal(size=(24, 15))[groups] + 0.1 * rng.normal(size=(120, 15)) + 0.6 * y[:, None]
    grouped, plain = dimred.FisherLDA().fit(X, y, groups).shrinkage_, dimred.FisherLDA().fit(X, y).shrinkage_
    study = dimred.compare(X, y, groups, **ONE_CANDIDATE | {"reducer": "lda"})
    assert study.geometry["shrinkage"][0] == study.pipeline()["reducer"].shrinkage_ == pytest.approx(grouped)
    assert grouped != plain


def test_permutations_keep_folds_stratified_and_groups_whole():
    X, y = blobs(rows=90)
    groups = np.arange(90) % 30
    folds = folds_of(X, y, groups, permutations=20)
    labels = np.array(list(labellings(folds)))
    assert (labels[0] == y).all()
    assert len(np.unique(labels, axis=0)) == 21
    assert (labels[:, :30] == labels[:, 30:60]).all()
    for split in folds.first:
        assert (np.sort(labels[:, split.test]) == np.sort(y[split.test])).all()


def test_labels_are_shuffled_within_mixed_groups():
    X, y = blobs(rows=90)
    labels = np.array(list(labellings(folds_of(X, y, np.arange(90) // 9, permutations=5))))
    assert (np.sort(labels.reshape(6, 10, 9)) == np.sort(y.reshape(10, 9))).all()
    assert (labels[1:] != y).any()


def test_a_class_smaller_than_the_folds_is_scored_on_pooled_predictions():
    X, y = blobs(rows=63, classes=2)
    y[:3] = 2
    study = dimred.compare(X, y, **ONE_CANDIDATE)
    splitter = RepeatedStratifiedKFold(n_repeats=1, random_state=0)
    called = cross_val_predict(NearestCentroid(), X, y, cv=splitter)
    assert study.summary["balanced_accuracy"][0] == pytest.approx(balanced_accuracy_score(y, called))
    assert study.summary["f1_macro"][0] == pytest.approx(f1_score(y, called, average="macro"))
    assert study.verdict.estimates["none"] == pytest.approx(balanced_accuracy_score(y, called))
    assert "pooled" in " ".join(study.notes)


@pytest.mark.parametrize("cv", ["kfold", "holdout", "loo"])
def test_a_class_of_one_row_is_only_trained_on(cv):
    X, y = blobs(rows=40, classes=2)
    y[5] = 2
    study = dimred.compare(X, y, cv=cv, n_components=[1, 2], repeats=1)
    assert 5 not in set(study.results.folds["row"])
    assert study.verdict.chance == 0.5
    assert "single row" in " ".join(study.notes)


def test_a_tiny_table_gets_fewer_folds_and_an_answer():
    study = dimred.compare(*blobs(rows=6, classes=2))
    assert study.scores["fold"].max() == 2
    assert "failed" not in set(study.summary["status"])
    assert study.verdict.outcome == "undecided"


def test_groups_that_are_the_classes_are_refused():
    X, y = blobs()
    with pytest.raises(dimred.InputError, match="group"):
        dimred.compare(X, y, y)


@pytest.mark.parametrize("folds", [2, 3, 4, 5])
def test_the_folds_that_choose_for_an_outer_fold_neither_fit_nor_score_its_rows(folds):
    X, y = blobs(rows=100)
    for scheme in main_schemes(folds_of(X, y, folds=folds, repeats=2)):
        inner = {split.key: split for split in scheme.inner}
        for outer, inner_folds in zip(scheme.outer, scheme.inner_folds, strict=True):
            scored = []
            for key, part in inner_folds:
                split = inner[key]
                scored += list(np.split(split.test, np.cumsum(split.parts))[part])
                assert set(split.train) <= set(outer.train) - set(split.test)
            assert sorted(scored) == sorted(outer.train)
        assert len(inner) == (folds**2 if folds < 4 else folds * (folds - 1) / 2)


def test_leave_one_out_trains_on_the_same_class_sizes_whichever_class_is_held_out():
    X, y = blobs(rows=31)
    sizes = {tuple(np.bincount(y[split.train])) for split in folds_of(X, y, cv="loo").first}
    assert sizes == {(10, 9, 9)}
    assert {len(split.train) for split in folds_of(X, y, cv="loo", balance=False).first} == {30}


def test_with_two_groups_a_setting_is_still_chosen_and_the_other_group_has_no_say():
    X, y = blobs(rows=60, gap=3)
    X[:, 0] = 1e3 * np.random.default_rng(0).normal(size=60)  # which ruins the first candidate
    settings = {"reducer": "none", "classifier": "knn", "repeats": 1, "scaler": ["pareto", "standard"]}
    study = dimred.compare(X, y, np.arange(60) // 30, **settings)
    assert set(study.predictions["scaler"]) == {"standard"}
    assert "single group" in " ".join(study.notes)
    folds = folds_of(X, y, np.arange(60) // 30)
    for split in folds.inner("", folds.first[0].train):
        assert {*split.train, *split.test} == set(folds.first[0].train)


def test_large_inner_folds_score_only_enough_rows_to_rank_and_all_of_a_rare_class():
    X, y = blobs(rows=20_000, features=2)
    assert {split.parts for split in next(main_schemes(folds_of(X, y))).inner} == {(1000, 1000)}
    y[:100] = 3
    assert {split.parts for split in next(main_schemes(folds_of(X, y))).inner} == {(4000, 4000)}
