"""The within-class covariance, decomposed once so that any shrinkage of it costs nothing more."""

from collections.abc import Iterable

import numpy as np

from dimred.errors import LimitError
from dimred.methods.sample import Classes

SINGULAR = 1e-8  # on standardised columns; the tolerance of R's MASS and of scikit-learn


class Within:
    """Eigenvalues of the pooled covariance of within-standardised columns, with the class means in its basis.

    For wide data the basis spans only the residuals and stays implicit, as `_mix @ _rows`.
    The part of the class means outside it is `outside`.
    """

    def __init__(self, classes: Classes) -> None:
        sample = classes.sample
        if len(classes.counts) < 2:
            raise LimitError("LDA needs at least two classes, and these rows hold one class.")
        if classes.dof == 0:
            raise LimitError("LDA needs a class with two rows or more; here every class has one row.")
        if not sample.squares.any():
            raise LimitError("Every column is constant, so there is no discriminant.")
        self.classes = classes
        self._rows: np.ndarray | None = None

        if sample.wide:
            ((_, rows),) = classes.residuals()
            squares = np.einsum("ij,ij->j", rows, rows)
        else:
            scatter = classes.within_scatter()
            squares = scatter.diagonal()
        flat = squares <= 1e-24 * sample.squares + sample.n * (1e-15 * sample.mean) ** 2
        constant = sample.squares <= sample.n * (1e-15 * sample.mean) ** 2
        self.separating = np.flatnonzero(flat & ~constant)
        # A column with no spread inside any class has no scale of its own. A small share of its
        # total spread keeps it free of units and lets it decide, as it should.
        self.deviation = np.sqrt(np.where(flat, 1e-6 * sample.squares, squares) / classes.dof)
        self.weights = np.divide(1, self.deviation, out=np.zeros(sample.p), where=~constant)
        self.size = sample.p - int(constant.sum())
        means = classes.means * self.weights
        spread = np.where(flat, 0, self.weights) / np.sqrt(classes.dof)

        if sample.wide:
            rows *= spread
            values, vectors = np.linalg.eigh(rows @ rows.T)
            real = values > 1e-13 * max(values[-1], 1)
            self.values, self._rows = values[real], rows
            self._mix = (vectors[:, real] / np.sqrt(self.values)).T
        else:
            values, vectors = np.linalg.eigh(scatter * spread * spread[:, None])
            self.values, self._mix = np.maximum(values, 0), vectors.T
        self.singular = int((self.values > SINGULAR).sum()) < self.size
        self.means = self.coordinates(means)
        self.outside = means - self.vectors(self.means) if sample.wide else means[:, :0]

    def coordinates(self, vectors: np.ndarray) -> np.ndarray:
        """Standardised vectors (k, p) in the eigenbasis."""
        return (vectors if self._rows is None else vectors @ self._rows.T) @ self._mix.T

    def vectors(self, coordinates: np.ndarray) -> np.ndarray:
        mixed = coordinates @ self._mix
        return mixed if self._rows is None else mixed @ self._rows

    def residuals(self) -> Iterable[tuple[np.ndarray, np.ndarray]]:
        """Blocks of (classes, rows less their class means in the eigenbasis)."""
        if self._rows is not None:
            return [(self.classes.y, self._mix.T * (self.values * np.sqrt(self.classes.dof)))]
        basis = (self._mix * self.weights).T
        return ((self.classes.y[span], block @ basis) for span, block in self.classes.residuals())

    def precisions(self, shrinkages: np.ndarray) -> np.ndarray:
        """(shrinkages, basis) inverse eigenvalues of (1 - a) Sw + a I."""
        return 1 / ((1 - shrinkages[:, None]) * self.values + shrinkages[:, None])
