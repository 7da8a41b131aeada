"""Measure axes: how orthonormal they are, and in which metric."""

import numpy as np
from sklearn.decomposition import PCA

from dimred.methods.reducers.pca import principal_axes
from dimred.methods.sample import Classes, Sample

TOLERANCE = 1e-8


def unit_axes(components: np.ndarray) -> np.ndarray:
    return components / np.linalg.norm(components, axis=1, keepdims=True)


def cosines(products: np.ndarray) -> np.ndarray:
    """A Gram matrix rescaled to that of unit vectors."""
    lengths = np.sqrt(products.diagonal())
    return products / lengths / lengths[:, None]


def gram(components: np.ndarray) -> np.ndarray:
    return cosines(components @ components.T)


def departure(matrix: np.ndarray) -> float:
    """The largest difference from the identity."""
    return float(np.abs(matrix - np.eye(len(matrix))).max())


def smallest_angle(gram_matrix: np.ndarray) -> float | None:
    """Degrees between the two closest axes, taken as lines."""
    pairs = np.abs(gram_matrix[np.triu_indices(len(gram_matrix), 1)])
    return float(np.degrees(np.arccos(min(pairs.max(), 1.0)))) if len(pairs) else None


def check_orthonormal(components: np.ndarray) -> None:
    error = departure(gram(components))
    if not error < TOLERANCE:
        raise ArithmeticError(f"The principal axes are not orthonormal: the error is {error:.1e}.")


def score_scatter(classes: Classes, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The within-class and the between-class cross-products of the scores on `weights` (k, p)."""
    within = np.zeros((len(weights), len(weights)))
    for _, block in classes.residuals():
        scores = block @ weights.T
        within += scores.T @ scores
    means = classes.means @ weights.T
    return within, (means.T * classes.counts) @ means


def disagreement(rows: np.ndarray) -> float:
    """How far our PCA of these rows is from scikit-learn's full SVD.

    Both are compared as covariance acting on scikit-learn's axes, over the largest eigenvalue. That
    covers eigenvalues and axes at once, and does not count a free rotation among equal eigenvalues.
    """
    ours = principal_axes(Sample(rows), np.ones(rows.shape[1]))
    theirs = PCA(len(ours.components), svd_solver="full").fit(rows)
    overlap = ours.components @ theirs.components_.T
    covariance = (overlap.T * ours.eigenvalues) @ overlap
    return float(
        np.abs(covariance - np.diag(theirs.explained_variance_)).max() / theirs.explained_variance_[0]
    )
