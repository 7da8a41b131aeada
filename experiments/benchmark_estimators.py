"""`EigenPCA.fit` and unshrunk `FisherLDA.fit` beside scikit-learn's.

python experiments/benchmark_estimators.py [pca lda]
"""

import time
from functools import partial

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from timing import run_parts, table, timed

from dimred import EigenPCA, FisherLDA

SHAPES = (178, 13), (1_800, 64), (50_000, 200), (5_000, 800), (400, 1_024), (200, 10_000)


def fit_time(model, *data):
    time.sleep(0.3)  # until the last model's BLAS threads have stopped spinning
    return timed(partial(model.fit, *data), 1)


def pca():
    """against the fastest solver whose eigenvalues are those of the full SVD, to 1e-6"""
    for shape in SHAPES:
        X, _ = table(*shape, 5)
        for count in None, 10:
            ours, fitted = fit_time(EigenPCA(count), X)
            solvers = [
                "full",
                *["covariance_eigh"] * (shape[1] < 2_000),
                *["arpack", "randomized"] * bool(count),
            ]
            fits = {name: fit_time(PCA(count, svd_solver=name), X) for name in solvers}
            k, truth = fitted.n_components_, fits["full"][1].explained_variance_
            assert np.allclose(fitted.explained_variance_, truth[:k], 1e-6, 0)
            best, name = min(
                (seconds, name)
                for name, (seconds, each) in fits.items()
                if np.allclose(each.explained_variance_[:k], truth[:k], 1e-6, 0)
            )
            print(f"  {shape}, {k} axes: {1000 * ours:.1f} ms, {best / ours:.2f}x {name}", flush=True)


def lda():
    """against the default solver"""
    for shape in SHAPES:
        models, data = (FisherLDA(shrinkage=None), LinearDiscriminantAnalysis()), table(*shape, 5)
        ours, theirs = (fit_time(model, *data)[0] for model in models)
        print(f"  {shape}: {1000 * ours:.1f} ms, {theirs / ours:.1f}x", flush=True)


if __name__ == "__main__":
    run_parts(pca, lda)
