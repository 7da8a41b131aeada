import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score, recall_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from support import blobs, plain_pipeline, unweighted

import dimred
from dimred.engine import reduce

SMALL = {"scaler": "none", "classifier": "centroid", "repeats": 1}


def hidden_signal(rows=120):
    """The classes differ only in the column of least variance."""
    X, y = np.random.default_rng(0).normal(size=(rows, 8)) * ([10] * 7 + [0.3]), np.arange(rows) % 2
    X[:, 7] += y
    return X, y


def test_each_fold_chooses_as_a_grid_search_over_the_other_folds_does():
    X, y = blobs(rows=150, features=6, gap=0.6)
    study = dimred.compare(X, y, scaler="standard", reducer="pca", **unweighted("knn"), repeats=1)
    pipeline, grid = plain_pipeline("standard", "pca", 1, "knn"), {"eigenpca__n_components": range(1, 7)}

    def search(rows):
        def first_best(results):
            return np.argmax(results["mean_test_score"].round(12))

        inner = PredefinedSplit(fold_of[rows])
        return GridSearchCV(pipeline, grid, cv=inner, refit=first_best, scoring="balanced_accuracy").fit(
            X[rows], y[rows]
        )

    fold_of = study.predictions.sort_values("row")["fold"].to_numpy()
    for fold, ours in study.predictions.groupby("fold"):
        theirs = search(fold_of != fold)
        assert set(ours["n_components"]) == set(theirs.best_params_.values())
        assert list(ours["predicted"]) == list(theirs.predict(X[ours["row"]]))
    recommended = study.verdict.recommended["pca"]
    assert {recommended["n_components"]} == set(search(fold_of >= 0).best_params_.values())
    assert recommended.components_range == tuple(study.predictions["n_components"].agg(["min", "max"]))
    assert (study.verdict.outcome, study.verdict.choice, study.verdict.p_value) == (None, None, None)


def macro_auc(part):
    return roc_auc_score(part["truth"], part.filter(like="probability_"), multi_class="ovr")


@pytest.mark.parametrize("cv", ["kfold", "holdout", "loo"])
@pytest.mark.parametrize(
    ("metric", "score"),
    [
        ("accuracy", lambda part: accuracy_score(part["truth"], part["predicted"])),
        ("balanced_accuracy", lambda part: balanced_accuracy_score(part["truth"], part["predicted"])),
        ("f1_macro", lambda part: f1_score(part["truth"], part["predicted"], average="macro")),
        ("roc_auc", macro_auc),
    ],
)
def test_every_figure_follows_from_the_predictions(metric, score, cv):
    X, y = blobs(rows=50, gap=0.7)
    study = dimred.compare(
        X, np.array(["b", "a", "c"])[y], metric=metric, cv=cv, repeats=2, n_components=[1, 2]
    )
    for reducer, predictions in study.predictions.groupby("reducer"):
        repeats = [part for _, part in predictions.groupby("repeat")]
        assert study.verdict.estimates[reducer] == pytest.approx(np.mean([score(part) for part in repeats]))
        assert study.verdict.auc[reducer].estimate == pytest.approx(np.mean([macro_auc(p) for p in repeats]))
        result = study.by_class.set_index(["reducer", "class"]).loc[reducer, "b"]
        pair = predictions["truth"] == "b", predictions["predicted"] == "b"
        assert result["sensitivity"] == pytest.approx(recall_score(*pair))
        assert result["specificity"] == pytest.approx(recall_score(*pair, pos_label=False))


def test_a_classifier_without_probabilities_gives_scores():
    study = dimred.compare(
        "breast_cancer", reducer="lda", classifier="svm", repeats=1, positive="malignant", n_jobs=1
    )
    predictions, is_malignant = study.predictions, study.predictions["truth"] == "malignant"
    assert predictions.filter(like="probability_").empty
    assert study.verdict.auc["lda"].estimate == pytest.approx(
        roc_auc_score(is_malignant, predictions["score_malignant"])
    )
    sensitivity = (predictions["predicted"] == "malignant")[is_malignant].mean()
    assert study.verdict.sensitivity["lda"].estimate == pytest.approx(sensitivity)
    with pytest.raises(dimred.InputError, match="Did you mean malignant"):
        dimred.compare("breast_cancer", positive="malign")


@pytest.mark.parametrize("name", ["wine", "iris"])
def test_the_tables_units_change_no_default_estimate(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    small, usual, large = (dimred.compare(X * factor, y, repeats=2).verdict for factor in (1e-6, 1, 1e6))
    assert small.estimates == usual.estimates == large.estimates


def test_a_small_class_counts_as_much_as_a_large_one():
    X, y = np.random.default_rng(0).normal(size=(400, 4)), np.arange(400) < 30
    X[y, 0] += 1.3
    weighted = LogisticRegression(class_weight="balanced")
    expected = cross_val_score(weighted, X, y, scoring="balanced_accuracy").mean()
    fair, unfair = (
        dimred.compare(X, y, balance=on, repeats=2).verdict.estimates["lda"] for on in (True, False)
    )
    assert fair == pytest.approx(expected, abs=0.05)
    assert unfair < fair - 0.1


@pytest.mark.parametrize(
    "classifier", [{"logreg": {"class_weight": {"malignant": 500}}}, {"gaussian": {"priors": [0.001, 0.999]}}]
)
def test_parameters_that_name_classes_mean_the_same_in_the_folds_and_the_pipeline(classifier, tmp_path):
    X = datasets.load_breast_cancer(as_frame=True).data  # whose classes are not in sorted order
    settings = {"scaler": "standard", "reducer": "pca", "n_components": 2, "repeats": 1, "report": False}
    study = dimred.compare("breast_cancer", classifier=classifier, n_jobs=1, out=tmp_path, **settings)
    reported = (study.predictions["predicted"] == "malignant").mean()
    delivered = (dimred.load(tmp_path).pipeline().predict(X) == "malignant").mean()
    assert reported > 0.55  # of 37%
    assert delivered == pytest.approx(reported, abs=0.02)


def test_when_nothing_beats_chance_that_is_the_headline():
    verdict = dimred.compare(
        np.random.default_rng(0).normal(size=(60, 6)), np.arange(60) % 2, repeats=2
    ).verdict
    assert verdict.sentence.startswith("Neither PCA nor LDA clearly beats chance.")
    assert (verdict.outcome, len(verdict.cautions)) == ("undecided", 1)


def test_when_no_reduction_beats_both_that_is_the_headline():
    verdict = dimred.compare(*blobs(rows=300, features=8, classes=6), n_components=1, **SMALL).verdict
    assert verdict.headline == "Keeping every feature beats both PCA and LDA."
    assert verdict.choice in ("pca", "lda")


def test_a_risky_choice_says_how_many_samples_would_settle_it():
    verdict = dimred.compare(*blobs(rows=30, gap=9), repeats=2).verdict
    assert (verdict.outcome, verdict.difference) == ("undecided", 0)
    assert verdict.at_risk == pytest.approx(3 / 30)
    assert verdict.units_needed > 30
    assert "At worst" in verdict.sentence
    assert f"about {verdict.units_needed} samples" in verdict.sentence


def test_the_smallest_adequate_counts():
    study = dimred.compare("wine", repeats=2)
    adequate, summary = study.verdict.adequate, study.summary
    enough = summary[summary["balanced_accuracy"] >= adequate.level].groupby("reducer")["n_components"].min()
    assert adequate.counts == enough.drop("none").to_dict()
    assert adequate.sentence.startswith("LDA reaches with 2 components what PCA needs")


@pytest.mark.parametrize(("class_effect", "mostly_batch"), [(0, True), (4, False)])
def test_a_signal_that_is_the_batch_is_said_in_the_answer(class_effect, mostly_batch):
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    batch = np.where(np.arange(120) < 18, 1 - y, y)
    frame = pd.DataFrame(rng.normal(size=(120, 5)) + 3 * batch[:, None]).add_prefix("x")
    frame = frame.assign(x0=frame["x0"] + 2 * class_effect * y, plate=np.array(["p", "q"])[batch])
    study = dimred.compare(frame, y, batch="plate", repeats=2)
    verdict, predictions = study.verdict, study.predictions.query("reducer == 'lda'")
    within = [
        balanced_accuracy_score(p["truth"], p["predicted"])
        for _, p in predictions.groupby(batch[predictions["row"]])
    ]
    assert verdict.within_batch["lda"] == pytest.approx(np.mean(within))
    assert verdict.batch.alone.estimate == pytest.approx(np.mean(batch == y))
    assert verdict.batch.mostly_batch == ("mostly batch" in verdict.sentence) == mostly_batch


def test_results_by_group():
    X, y = blobs(rows=90, gap=0.6)
    study = dimred.compare(X, y, np.arange(90) % 30, reducer="lda", repeats=1)
    predictions = study.predictions.assign(right=lambda frame: frame["truth"] == frame["predicted"])
    by_group = predictions.groupby("group")
    assert list(study.by_group["accuracy"]) == pytest.approx(list(by_group["right"].mean()))
    votes = by_group[[f"probability_{k}" for k in range(3)]].mean().to_numpy().argmax(axis=1)
    expected = balanced_accuracy_score(by_group["truth"].first(), votes)
    assert (study.verdict.by_group["lda"].estimate, study.verdict.units) == (pytest.approx(expected), 30)


def test_misclassified_samples_are_named():
    X, y = blobs(gap=9)
    frame = pd.DataFrame(X).add_prefix("x").assign(sample=[f"oil {chr(65 + i % 26)}{i}" for i in range(90)])
    y[17] = 0
    worst = dimred.compare(frame, y, reducer="lda", repeats=3).misclassified().iloc[0]
    assert list(worst[["sample", "truth", "predicted", "wrong", "of"]]) == ["oil R17", 0, 2, 3, 3]


def test_the_same_seed_gives_the_same_permutation_test_on_tied_ratings():
    rng = np.random.default_rng(0)
    X, y = rng.integers(1, 6, (60, 3)), np.arange(60) % 2
    for balance in True, False:
        settings = {"classifier": "knn", "permutations": 30, "repeats": 1, "balance": balance}
        first, second = (dimred.compare(X, y, **settings, n_jobs=n).verdict.permutations for n in (1, 2))
        assert first == second


def test_noise_reads_as_chance_although_its_best_candidate_does_not():
    nested, best, winners = [], [], 0
    for seed in range(20):
        X, y = np.random.default_rng(seed).normal(size=(40, 12)), np.arange(40) % 2
        study = dimred.compare(X, y, reducer=["pca", "lda"], repeats=1, n_jobs=1)
        nested.append(study.verdict.estimates["pca"])
        best.append(study.summary["balanced_accuracy"].max())
        winners += study.verdict.outcome in ("pca", "lda")
    assert np.mean(nested) == pytest.approx(0.5, abs=0.04)
    assert np.mean(best) > 0.6
    assert winners <= 2


@pytest.mark.parametrize("cv", ["kfold", "holdout", "loo"])
def test_lda_wins_where_the_signal_has_little_variance(cv):
    verdict = dimred.compare(*hidden_signal(), cv=cv, n_components=[1, 2], **SMALL).verdict
    assert verdict.outcome == "lda"
    assert verdict.sentence.startswith("Use LDA with 1 component. LDA beats PCA")
    assert (verdict.choice, verdict.at_risk) == ("lda", 0)
    assert verdict.nadeau_bengio_p is None if cv == "holdout" else verdict.nadeau_bengio_p < 0.05
    assert verdict.difference == pytest.approx(verdict.estimates["lda"] - verdict.estimates["pca"])
    assert 0 < verdict.interval[0] < verdict.difference < verdict.interval[1]
    assert [entry["n_components"] for entry in verdict.equal_counts] == [1]
    assert {(entry["reducer"], entry["against"]) for entry in verdict.comparisons} == {
        ("none", "pca"),
        ("none", "lda"),
    }


def test_pca_wins_where_unshrunk_lda_collapses():
    X, y = np.random.default_rng(0).normal(size=(100, 78)), np.arange(100) % 2
    verdict = dimred.compare(
        X + 0.8 * y[:, None], y, reducer=["pca", "lda_fisher"], **SMALL | {"repeats": 3}
    ).verdict
    assert (verdict.outcome, verdict.contestants["lda"]) == ("pca", "lda_fisher")


def test_repeated_subjects_inflate_the_score_unless_grouped():
    rng, subject = np.random.default_rng(0), np.arange(240) // 6
    X, y = rng.normal(size=(40, 10))[subject] + 0.1 * rng.normal(size=(240, 10)), subject % 2
    leaky, grouped = (
        dimred.compare(X, y, groups, reducer="pca", repeats=1).verdict for groups in (None, subject)
    )
    assert leaky.estimates["pca"] > 0.95
    assert grouped.intervals["pca"][0] < 0.5 < grouped.intervals["pca"][1]


def test_permutations_tell_signal_from_none():
    tests = dimred.compare(
        *hidden_signal(), n_components=[1, 2], permutations=39, **SMALL
    ).verdict.permutations
    assert tests["lda"]["p_value"] == 1 / 40
    assert tests["pca"]["p_value"] > 0.05
    assert np.mean(tests["lda"]["null"]) == pytest.approx(0.5, abs=0.03)


def test_permutations_refit_nothing_that_is_free_of_labels(monkeypatch):
    fits, fit = [], reduce.fit_reducer
    monkeypatch.setattr(
        reduce, "fit_reducer", lambda reducer, *rest: fits.append(reducer.name) or fit(reducer, *rest)
    )
    dimred.compare(*blobs(), reducer=["pca", "lda"], n_components=[1, 2], permutations=19, **SMALL)
    assert (fits.count("pca"), fits.count("lda")) == (15 + 15, 15 + 15 * 20)


def test_learning_curves_cross_where_pca_gives_way():
    X, y = np.random.default_rng(0).normal(size=(600, 20)), np.arange(600) % 2
    X += 0.5 * y[:, None] + 0.3 * np.random.default_rng(1).normal(size=(600, 1))
    X[:, 0] = 0.1 * X[:, 1] + 0.05 * X[:, 0] + 0.15 * y
    settings = {"reducer": ["pca", "lda_fisher"], "n_components": 1, "train_sizes": [22, 100, 1.0]}
    verdict = dimred.compare(X, y, **settings, **SMALL).verdict
    assert [dict(each) for each in verdict.crossings] == [{"between": (22, 100), "leader": "lda"}]
    full = {
        entry["reducer"]: entry["estimate"] for entry in verdict.learning_curve if entry["n_train"] == 480
    }
    assert full == verdict.estimates


def test_auc_where_no_fold_holds_two_classes(tmp_path):
    X, y = blobs(rows=24, classes=2, gap=2)
    settings = {"metric": "roc_auc", "n_components": 1, "classifier": "logreg"}
    dimred.compare(X, y, cv="loo", out=tmp_path, **settings)
    assert "Mean balanced accuracy" in (tmp_path / "report.md").read_text()
    with pytest.raises(dimred.InputError, match="permutation test of the AUC"):
        dimred.compare(X, y, cv="loo", permutations=3, **settings)
    with pytest.raises(dimred.InputError, match="all of one class"):
        dimred.compare(X[4:], y[4:], test_data=(X[:4:2], y[:4:2]), **settings)


def test_a_class_that_is_never_tested_does_not_count_in_the_f1():
    X, y = datasets.load_iris(return_X_y=True)
    y[70] = 3
    study = dimred.compare(X, y, metric="f1_macro", reducer="lda", classifier="knn", repeats=1)
    truth, predicted = study.predictions["truth"], study.predictions["predicted"]
    assert 3 in set(predicted)
    assert study.verdict.estimates["lda"] == pytest.approx(
        f1_score(truth, predicted, labels=[0, 1, 2], average="macro")
    )


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        ("accuracy", accuracy_score),
        (
            "balanced_accuracy",
            lambda truth, predicted: recall_score(truth, predicted, labels=[0, 1, 2], average="macro"),
        ),
        ("f1_macro", lambda truth, predicted: f1_score(truth, predicted, labels=[0, 1, 2], average="macro")),
    ],
)
def test_summary_and_verdict_agree_when_an_untested_class_is_predicted(metric, reference):
    X, y = load_iris(return_X_y=True)
    y[60] = 3  # a class of one row stays in the training set
    settings = {"scaler": "standard", "reducer": "pca", "n_components": 2, "classifier": "centroid"}
    study = dimred.compare(X, y, metric=metric, cv="holdout", **settings)
    truth, predicted = study.predictions["truth"], study.predictions["predicted"]
    assert set(predicted) - set(truth) == {3}
    expected = pytest.approx(reference(truth, predicted))
    assert study.verdict.estimates["pca"] == expected
    assert study.summary[metric].item() == expected
    assert study.scores[metric].item() == expected
