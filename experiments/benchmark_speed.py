"""`dimred.compare` beside scikit-learn on the same grid and folds, each on every core.

    python experiments/benchmark_speed.py [workloads shapes plug_ins shrinkage permutations neighbours]

These are grids without a verdict. benchmark_default.py times the default study.
"""

import warnings
from functools import partial

import numpy as np
from baselines import WORKLOADS, Workload, candidates, expert_loop, grid_search, search, start_workers
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import TruncatedSVD
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import MaxAbsScaler
from sklearn.svm import SVC
from timing import run_parts, table, timed

import dimred


def show(name, ours, **baselines):
    """Each is a time and a mean accuracy."""
    others = (f"{key} {t:.2f} s, {t / ours[0]:.1f}x ({score:.4f})" for key, (t, score) in baselines.items())
    print(f"  {name}: dimred {ours[0]:.3f} s ({ours[1]:.4f}); {'; '.join(others)}", flush=True)


def compare(*data, **settings):
    seconds, study = timed(partial(dimred.compare, *data, **settings))
    return (seconds, study.scores["accuracy"].mean()), study


def folds_of(study, rows):
    held = [part.to_numpy() for _, part in study.results.folds.groupby(["repeat", "fold"])["row"]]
    return [(np.setdiff1d(np.arange(rows), test), test) for test in held]


def race(name, work, *baselines):
    ours, study = compare(work.X, work.y, work.groups, **work.settings())
    folds = folds_of(study, len(work.y))
    show(name, ours, **{each.__name__: timed(partial(each, work, folds)) for each in baselines})


def workloads():
    """four fixed grids, against GridSearchCV and against one reducer fit for all counts"""
    for name, make in WORKLOADS.items():
        race(name, make(), grid_search, expert_loop)


def shapes():
    """other shapes, against one reducer fit for all counts"""
    X, y = table(4_000, 60, 4)
    cases = {
        "26 classes, 5,000 x 30": (*table(5_000, 30, 26), None),
        "40 classes, 400 x 1,024": (*table(400, 1_024, 40), None),
        "20,000 x 50, with knn": (*table(20_000, 50, 6), None),
        "5,000 x 800": (*table(5_000, 800, 5), None),
        "5% missing, 4,000 x 60": (
            np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X),
            y,
            None,
        ),
        "400 groups, 4,000 x 60": (X, y, np.argsort(np.argsort(y)) // 10),
    }
    counts = [1, 2, 3, 5, 10, 15, 25]
    for name, (X, y, groups) in cases.items():
        race(name, Workload(X, y, counts, groups=groups), expert_loop)


def plug_ins():
    """estimators that have no shortcut, against GridSearchCV"""
    scaler, reducer = MaxAbsScaler(), TruncatedSVD(random_state=0)
    for load, counts, classifiers in (
        (load_wine, [2], [SVC()]),
        (load_wine, [1, 2, 4, 8], [SVC(), RidgeClassifier()]),
        (load_digits, [20], [SVC()]),
        (load_digits, [2, 5, 10, 20], [SVC(), RidgeClassifier()]),
    ):
        X, y = load(return_X_y=True)
        X = X[:, np.ptp(X, axis=0) > 0]  # dimred leaves out constant columns, which moves a random solver
        methods = {"scaler": scaler, "reducer": reducer, "classifier": classifiers}
        ours, study = compare(X, y, **methods, n_components=counts, repeats=1, verdict=False)
        grid = candidates([scaler], reducer, counts, classifiers)
        plain = search(grid, cv=folds_of(study, len(y)), refit=False, n_jobs=-1)
        seconds, fitted = timed(partial(plain.fit, X, y))
        name = f"{load.__name__[5:]}, {len(study.summary)} candidates"
        show(name, ours, grid_search=(seconds, fitted.cv_results_["mean_test_score"].mean()))


def shrinkage():
    """a study with the default lda, against the same with lda_fisher"""
    X, y = table(400, 1_024, 40)
    for name, data in {
        "wine": load_wine(return_X_y=True),
        "digits": load_digits(return_X_y=True),
        "200 x 10,000": table(200, 10_000, 4),
        "50,000 x 200": table(50_000, 200, 5),
        "400 x 1,024, 40 classes": (X, y),
        "the same in 200 groups": (X, y, np.argsort(np.argsort(y)) // 2),
    }.items():
        lda, fisher = (compare(*data, reducer=each, verdict=False)[0][0] for each in ("lda", "lda_fisher"))
        print(f"  {name}: {lda:.3f} s against {fisher:.3f} s, {lda / fisher:.1f}x the cost", flush=True)


def permutations():
    """the cost of a permutation, as a share of the default study with one repeat"""
    for name, data in {
        "breast_cancer": load_breast_cancer(return_X_y=True),
        "100 x 5,000": table(100, 5_000, 3),
    }.items():
        plain, permuted = (compare(*data, repeats=1, permutations=count)[0][0] for count in (0, 49))
        print(
            f"  {name}: {plain:.2f} s, and {permuted:.2f} s with 49; {(permuted / plain - 1) / 49:.0%} each"
        )


def neighbours():
    """the default study with and without knn, and again on twice the rows"""
    for rows in 25_000, 50_000:
        X, y = table(rows, 30, 5)
        without, both = (compare(X, y, classifier=each)[0][0] for each in ("logreg", ["logreg", "knn"]))
        print(f"  {rows:,} x 30: {without:.1f} s without, {both:.1f} s with", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    start_workers()
    run_parts(workloads, shapes, plug_ins, shrinkage, permutations, neighbours)
