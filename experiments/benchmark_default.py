"""The default study, `dimred.compare(X, y)`, against a nested GridSearchCV on the same grid.

Both have every core. One outer fold of the search is timed and multiplied by the study's outer folds;
on the large tables, one inner fold is. The search is spared some of the study's work: it does not
choose LDA's shrinkage, weigh neighbours by class, refit, or score the grid on the outer folds.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from baselines import candidates, search, start_workers
from scipy import ndimage
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from timing import table

from dimred.methods.classifiers.logreg import auto_penalty

FOLDS = 5
LARGE = 2_000_000  # rows x features x classes above which one inner fold is timed
# Runs in a process of its own, so that any install of any version can be timed alike.
STUDY = """
import json, sys, time
import dimred, numpy as np

X, y = np.load(sys.argv[1]).values()
dimred.compare(np.random.default_rng(0).normal(size=(30, 3)), np.arange(30) % 2, repeats=1)  # the imports
start = time.perf_counter()
study = dimred.compare(X, y)
seconds = time.perf_counter() - start
grid = study.summary.groupby("reducer")["n_components"]
print(json.dumps({
    "seconds": seconds,
    "estimate": np.mean(list(study.verdict.estimates.values())),
    "repeats": study.scores["repeat"].nunique(),
    "classifiers": list(study.summary["classifier"].unique()),
    "counts": {name: sorted({int(k) for k in counts.dropna()}) for name, counts in grid},
}))
"""


def pixels(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The bundled digits, enlarged to 28 x 28, turned, moved and speckled, with values from 0 to 255."""
    rng, digits = np.random.default_rng(0), load_digits()
    picks, images = rng.integers(len(digits.target), size=rows), []
    for small in digits.images[picks]:
        image = np.pad(ndimage.zoom(16 * small, 2.5, order=1), 4)
        image = ndimage.rotate(image, rng.normal(0, 10), reshape=False, order=1)
        images.append(ndimage.shift(image, rng.normal(0, 1.2, 2), order=1).ravel())
    X = np.array(images)
    return np.where(X > 0, rng.normal(X, 25), 0).clip(0, 255).round(), digits.target[picks]


TABLES = {
    "wine": partial(load_wine, return_X_y=True),
    "breast_cancer": partial(load_breast_cancer, return_X_y=True),
    "digits": partial(load_digits, return_X_y=True),
    "medium": partial(table, 2_310, 18, 7, gap=1.5),
    "wide": partial(table, 400, 1_024, 40, gap=1.0),
    "tall": partial(table, 20_000, 16, 26, gap=1.5),
    "classes": partial(table, 3_000, 20, 300, gap=2.0),
    "pixels": partial(pixels, 5_000),
    "large": partial(table, 20_000, 1_000, 10),
}


def time_study(python: str, X: np.ndarray, y: np.ndarray) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder) / "table.npz", X, y)
        done = subprocess.run(
            [python, "-c", STUDY, "table.npz"], cwd=folder, stdout=subprocess.PIPE, check=True
        )
    return json.loads(done.stdout)


def default_grid(study: dict, features: int, classes: int) -> list[dict]:
    """The study's candidates, from scikit-learn's parts."""

    def classifiers(width: int) -> list:
        logreg = LogisticRegression(
            alpha=1 / auto_penalty(width, classes), class_weight="balanced", max_iter=1000
        )
        known = {"logreg": make_pipeline(StandardScaler(), logreg), "knn": KNeighborsClassifier()}
        return [known[name] for name in study["classifiers"]]

    scalers = ["passthrough", StandardScaler()]
    grid = [{"scale": scalers, "classify": classifiers(features)}]
    for name, reducer in ("pca", PCA(random_state=0)), ("lda", LinearDiscriminantAnalysis()):
        grid += [candidates(scalers, reducer, [k], classifiers(k)) for k in study["counts"][name]]
    return grid


def time_search(study: dict, X: np.ndarray, y: np.ndarray) -> float:
    """The seconds that the whole nested search would take."""
    splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    train, _ = next(splitter.split(X, y))
    inner = list(splitter.split(X[train], y[train]))
    classes = len(np.unique(y))
    if X.size * classes > LARGE:
        inner = inner[:1]
    grid = default_grid(study, X.shape[1], classes)
    plain = search(grid, cv=inner, scoring="balanced_accuracy", refit=False, n_jobs=-1)
    start = time.perf_counter()
    plain.fit(X[train], y[train])
    return (time.perf_counter() - start) / len(inner) * FOLDS * FOLDS * study["repeats"]


def describe(study: dict) -> str:
    return f"{study['seconds']:.1f} s (repeats {study['repeats']}, mean estimate {study['estimate']:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "tables", nargs="*", help=f"{', '.join(TABLES)}, or an .npz with X and y; default all"
    )
    parser.add_argument("--against", metavar="PYTHON", help="also time the dimred that this Python has")
    parser.add_argument("--no-search", action="store_true", help="leave out the nested GridSearchCV")
    options = parser.parse_args()
    if unknown := [name for name in options.tables if name not in TABLES and not Path(name).is_file()]:
        parser.error(f"{unknown[0]} is neither one of the tables nor a file")
    warnings.simplefilter("ignore", UserWarning)
    for name in options.tables or TABLES:
        X, y = TABLES[name]() if name in TABLES else (np.load(name)[key] for key in "Xy")
        print(f"{name}: {len(X):,} x {X.shape[1]:,}, {len(np.unique(y))} classes", flush=True)
        ours = time_study(sys.executable, X, y)
        print(f"  dimred: {describe(ours)}", flush=True)
        if options.against:
            other = time_study(options.against, X, y)
            print(
                f"  the other install: {describe(other)}, {other['seconds'] / ours['seconds']:.1f}x",
                flush=True,
            )
        if not options.no_search:
            start_workers()
            seconds = time_search(ours, X, y)
            print(f"  nested GridSearchCV: {seconds:.0f} s, {seconds / ours['seconds']:.0f}x", flush=True)


if __name__ == "__main__":
    main()
