"""Passes over a large table that look at a few cells first, and go on only with the suspects."""

from collections.abc import Iterator

import numpy as np

_BLOCK = 1 << 20  # cells


def gather(
    values: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray | None = None
) -> np.ndarray:
    """`values[rows][:, columns]` in C order, with no copy in between."""
    if out is None:
        out = np.empty((len(rows), len(columns)))
    # Slices copy several times faster than lists of positions.
    span = slice(columns[0], columns[-1] + 1) if (np.diff(columns) == 1).all() else None
    step = max((_BLOCK >> 4) // values.shape[1], 64 if values.flags.f_contiguous else 1)
    for start in range(0, len(rows), step):
        part = rows[start : start + step]
        block = values[part[0] : part[-1] + 1] if part[-1] - part[0] == len(part) - 1 else values[part]
        out[start : start + step] = block[:, span] if span else block.take(columns, axis=1)
    return out


def _growing(n: int) -> Iterator[slice]:
    start, size = 0, 4
    while start < n:
        yield slice(start, start + size)
        start, size = start + size, min(2 * size, 1 << 12)


def class_levels(
    values: np.ndarray, rows: np.ndarray, columns: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The columns with at most one value in each class, and those values as (classes, columns).

    They include all empty and constant columns, and all that recode the label.
    """
    levels = np.full((y.max() + 1, len(columns)), np.nan)
    for part in _growing(len(rows)):
        if not len(columns):
            break
        block, classes = values[np.ix_(rows[part], columns)], y[part]
        steady = np.ones(len(columns), bool)
        for k in np.unique(classes):
            cells = block[classes == k]
            low = np.fmin(levels[k], np.fmin.reduce(cells))
            levels[k] = np.fmax(levels[k], np.fmax.reduce(cells))
            steady &= ~(low < levels[k])
        if not steady.all():
            columns, levels = columns[steady], levels[:, steady]
    return columns, levels


def blank_rows(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Those of `rows` with no number in `columns`."""
    rows = rows[np.isnan(values[rows, columns[0]])]
    for part in _growing(len(columns)):
        rows = rows[np.isnan(values[np.ix_(rows, columns[part])]).all(axis=1)]
    return rows


def not_finite(X: np.ndarray) -> tuple[int, tuple[int, int] | None]:
    """The number of NaN cells, and the place of the first infinite one."""
    with np.errstate(all="ignore"):
        # Not by BLAS, whose threads would then spin on the cores that the folds need.
        suspects = np.flatnonzero(~np.isfinite(np.einsum("ij->i", X)))
    missing, step = 0, max(_BLOCK // X.shape[1], 1)
    for start in range(0, len(suspects), step):
        block = X[suspects[start : start + step]]
        missing += int(np.isnan(block).sum())
        if len(infinite := np.argwhere(np.isinf(block))):
            return missing, (int(suspects[start + infinite[0, 0]]), int(infinite[0, 1]))
    return missing, None


def first_copies(X: np.ndarray) -> np.ndarray | None:
    """Each row's first identical row, by a 64-bit hash of ever more columns. None if all differ."""
    rng = np.random.default_rng(0)
    rows, hashes = np.arange(len(X)), np.zeros(len(X), np.uint64)
    for part in _growing(X.shape[1]):
        columns = X[:, part]
        weights = rng.integers(2**63, size=columns.shape[1], dtype=np.uint64) * 2 + 1
        step = _BLOCK // columns.shape[1]
        for start in range(0, len(rows), step):
            bits = (columns[rows[start : start + step]] + 0.0).view(np.uint64)  # -0.0 + 0.0 is 0.0
            hashes[start : start + step] += (bits ^ (bits >> 32)) @ weights
        ordered = np.sort(hashes)
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if not len(repeated):
            return None
        shared = np.isin(hashes, repeated)
        rows, hashes = rows[shared], hashes[shared]
    _, first, same = np.unique(hashes, return_index=True, return_inverse=True)
    firsts = np.arange(len(X))
    firsts[rows] = rows[first][same]
    return firsts
