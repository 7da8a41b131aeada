"""Estimators that tests name by `_target_`, and that worker processes can import."""

import time

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.neighbors import NearestCentroid

import dimred


class Broken(NearestCentroid):
    def fit(self, X, y):
        raise RuntimeError("broken on purpose")


class FailsOnManyRows(NearestCentroid):
    def fit(self, X, y):
        if len(X) > 70:
            raise RuntimeError("too many rows")
        return super().fit(X, y)


class FailsOnManyColumns(NearestCentroid):
    def fit(self, X, y):
        if X.shape[1] > 2:
            raise RuntimeError("too many columns")
        return super().fit(X, y)


class Slow(NearestCentroid):
    def fit(self, X, y):
        time.sleep(0.03)
        return super().fit(X, y)


class SkewedPCA(dimred.EigenPCA):
    def fit(self, X, y=None):
        super().fit(X)
        self.components_ = self.components_ + 0.1 * self.components_[0]
        return self


class AtMostTwo(TransformerMixin, BaseEstimator):
    """Clips its width without a word."""

    def __init__(self, n_components=1):
        self.n_components = n_components

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X[:, : min(2, self.n_components)]


class Spy(TransformerMixin, BaseEstimator):
    """Records the first column of all that it is fitted on and applied to."""

    calls = []  # noqa: RUF012

    def fit(self, X, y=None):
        self.seen_ = X[:, 0].copy()
        return self

    def fit_transform(self, X, y=None):
        self.fit(X)
        return X[:, 1:]

    def transform(self, X):
        Spy.calls.append((self.seen_, np.array(X[:, 0])))
        return X[:, 1:]
