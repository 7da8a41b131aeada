"""Choose LDA's shrinkage from the training rows alone.

A formula is not enough: with strong nuisance factors, as in spectra, OAS shrinks far too much.
So OAS competes with a ladder of values on rows that each fit has not seen.
"""

import numpy as np

from dimred.errors import LimitError
from dimred.methods.reducers.within import Within
from dimred.methods.sample import Classes, Sample

LADDER = np.array([0.9, 0.7, 0.5, 0.3, 0.1, 3e-2, 1e-2, 1e-3, 1e-4, 1e-6, 1e-10])
GROUP_FOLDS = 3
EVIDENCE = 1.645  # standard errors (one-sided 5%) by which to beat OAS: the best of many is often just lucky


def oas(within: Within) -> float:
    """Oracle approximating shrinkage (Chen et al. 2010), in scikit-learn's form."""
    p = within.size
    mean, mean_square = within.values.sum() / p, (within.values**2).sum() / p**2
    spread = (within.classes.dof + 1) * (mean_square - mean**2 / p)
    return float(min((mean_square + mean**2) / spread, 1.0)) if spread > 0 else 1.0


def leave_one_out(within: Within, shrinkages: np.ndarray) -> np.ndarray:
    """(shrinkages, n) flags: is the row nearest to its own class mean when left out of means and scatter?

    Leaving a row out is a rank-one change of the scatter, so Sherman-Morrison gives every refit at once.
    """
    counts, means = within.classes.counts, within.means
    precisions = within.precisions(shrinkages)  # (A, r)
    pulls = precisions[:, None] * means  # (A, C, r)
    products = pulls @ means.T + (within.outside @ within.outside.T) / shrinkages[:, None, None]
    lengths = np.einsum("acc->ac", products)
    between = lengths[:, :, None] + lengths[:, None] - 2 * products  # (A, C, C) squared distances
    hits = []
    for labels, block in within.residuals():
        for start in range(0, len(block), 512):
            y, rows = labels[start : start + 512], block[start : start + 512]
            each = np.arange(len(y))
            stretch = counts[y] / np.maximum(counts[y] - 1, 1)  # so much further from the new mean
            own = precisions @ (rows**2).T  # (A, n)
            towards = (pulls.reshape(-1, rows.shape[1]) @ rows.T).reshape(len(shrinkages), len(counts), -1)
            cross = (own + towards[:, y, each])[:, None] - towards  # (A, C, n)
            removed = stretch * (1 - shrinkages[:, None]) / within.classes.dof
            remaining = np.maximum(1 - removed * own, 1e-15)
            distances = between[:, :, y] - own[:, None] + cross * (2 + (removed / remaining)[:, None] * cross)
            distances[:, y, each] = np.inf
            hits.append(stretch**2 * own / remaining < distances.min(axis=1))
    return np.hstack(hits)


def _group_folds(y: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row's fold: whole groups dealt in turn within each class, so that row order plays no part."""
    _, first, member = np.unique(groups, return_index=True, return_inverse=True)
    mixed = np.bincount(member, y != y[first][member]) > 0
    strata = np.where(mixed, -1, y[first])
    order = np.argsort(strata, kind="stable")
    turns = np.empty_like(order)
    turns[order] = np.arange(len(order)) - np.searchsorted(strata[order], strata[order])
    return turns[member] % GROUP_FOLDS


def leave_groups_out(classes: Classes, groups: np.ndarray, shrinkages: np.ndarray) -> np.ndarray:
    """As `leave_one_out`, but refitting without whole groups."""
    sample, folds = classes.sample, _group_folds(classes.y, groups)
    hits = np.zeros((len(shrinkages), sample.n), bool)
    for fold in np.unique(folds):
        held = folds == fold
        if held.all():
            continue
        rest = Classes(Sample(sample.X, sample.rows[~held], sample.gaps), classes.y[~held])
        try:
            within = Within(rest)
        except LimitError:
            continue
        pulls = (within.precisions(shrinkages)[:, None] * within.means).reshape(-1, len(within.values))
        for span, block in rest.sample.blocks(sample.rows[held]):
            block *= within.weights
            scores = pulls @ within.coordinates(block).T
            scores = scores.reshape(len(shrinkages), len(rest.counts), -1)
            scores -= (within.precisions(shrinkages) @ (within.means**2).T)[..., None] / 2
            if within.outside.size:
                outside = within.outside @ block.T - (within.outside**2).sum(axis=1, keepdims=True) / 2
                scores += outside / shrinkages[:, None, None]
            rows = np.flatnonzero(held)[span]
            hits[:, rows] = rest.present[scores.argmax(axis=1)] == classes.y[rows]
    return hits


def choose_shrinkage(within: Within) -> float:
    """OAS, unless another value has clearly the better balanced accuracy. Ties go to the one nearest OAS."""
    classes, formula = within.classes, oas(within)
    splittable = classes.counts >= 3
    if not splittable.any() or not within.values.any():
        return formula
    candidates = np.r_[formula, LADDER[np.argsort(np.abs(np.log(LADDER / formula)))]]
    if classes.groups is None:
        hits = leave_one_out(within, candidates)
    else:
        hits = leave_groups_out(classes, classes.groups, candidates)
    weights = (splittable / classes.counts)[classes.y]
    best = np.argmax(np.round([weights @ each for each in hits], 9))
    gains = weights * hits[best] - weights * hits[0]
    gains = gains if classes.groups is None else np.bincount(classes.groups, gains)
    return float(candidates[best]) if gains.sum() > EVIDENCE * np.sqrt(gains @ gains) + 1e-9 else formula
