"""Training rows and their statistics, each computed once and shared by every method."""

from collections.abc import Iterator
from functools import cached_property, reduce
from typing import Any

import numpy as np

from dimred.methods.threads import in_parallel

KEPT_CELLS = 2**24  # larger tall samples are streamed, so that no second copy of the table exists
BLOCK_CELLS = 2**18


def medians(X: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Medians of the observed values in `columns` of these rows; 0 for every other or empty column."""
    result = np.zeros(X.shape[1])
    step = max(1, 4 * BLOCK_CELLS // len(rows))
    for start in range(0, len(columns), step):
        some = columns[start : start + step]
        ordered = np.sort(X.T[np.ix_(some, rows)])  # NaN sorts last; nanmedian loops in Python
        seen = (~np.isnan(ordered)).sum(axis=1)
        each = np.arange(len(some))
        result[some] = np.nan_to_num(ordered[each, (seen - 1) // 2] / 2 + ordered[each, seen // 2] / 2)
    return result


class Sample:
    """Some rows of `X`. Nothing here depends on labels, or on any other row.

    Missing values in the columns `gaps` read as these rows' medians.
    """

    def __init__(
        self,
        X: np.ndarray,
        rows: np.ndarray | None = None,
        gaps: np.ndarray | None = None,
        kept_cells: int = KEPT_CELLS,
    ) -> None:
        self.X, self.gaps = X, gaps
        self.is_all = rows is None
        self.rows = np.arange(len(X)) if rows is None else rows
        self.n, self.p = len(self.rows), X.shape[1]
        self.wide = self.p > self.n
        self.streamed = not self.wide and self.n * self.p > kept_cells
        self.solved: dict[Any, Any] = {}  # decompositions that several methods may ask for
        self.fill = None if gaps is None else medians(X, self.rows, gaps)

    def take(self, rows: np.ndarray) -> np.ndarray:
        """A copy of any rows of the table, with gaps filled."""
        block = self.X[rows]
        if self.fill is not None:
            np.copyto(block, self.fill, where=np.isnan(block))
        return block

    def _less(
        self, origin: np.ndarray, rows: np.ndarray | None = None, part: int = 0, parts: int = 1
    ) -> Iterator[tuple[slice, np.ndarray]]:
        contiguous = rows is None and self.is_all and self.fill is None
        rows = self.rows if rows is None else rows
        step = max(BLOCK_CELLS // self.p, min(self.p, 2048))  # p rows or so amortise a p x p product
        for start in range(part * step, len(rows), parts * step):
            span = slice(start, start + step)
            block = self.X[span] if contiguous else self.take(rows[span])
            yield span, np.subtract(block, origin, out=None if contiguous else block)

    @cached_property
    def _centre(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean, and the centred rows (or their scatter, when streamed)."""
        # Measuring from a typical row first keeps a large offset out of every sum,
        # and leaves a constant column at exactly zero.
        probe = np.sort(self.take(self.rows[:: max(1, self.n // 5)]), axis=0)
        origin = probe[len(probe) // 2]
        if not self.streamed:
            centred = self.take(self.rows)
            centred -= origin
            drift = np.ones(self.n).dot(centred) / self.n
            centred -= drift
            return origin + drift, centred
        parts = 8 if self.n * self.p > 8 * BLOCK_CELLS and self.n > 32 * self.p else 1

        def sums(part: int) -> tuple[np.ndarray, np.ndarray]:
            total, products = np.zeros(self.p), np.zeros((self.p, self.p))
            for _, block in self._less(origin, None, part, parts):
                total += np.ones(len(block)).dot(block)
                products += block.T.dot(block)
            return total, products

        total, products = (reduce(np.add, each) for each in zip(*in_parallel(sums, parts), strict=True))
        return origin + total / self.n, products - np.outer(total, total / self.n)

    @property
    def mean(self) -> np.ndarray:
        return self._centre[0]

    @property
    def centred(self) -> np.ndarray:
        """(n, p). Only for a sample that is not streamed, which includes every wide one."""
        assert not self.streamed
        return self._centre[1]

    def blocks(self, rows: np.ndarray | None = None) -> Iterator[tuple[slice, np.ndarray]]:
        """These rows, or others of the table, less this sample's mean. Read-only."""
        if rows is None and not self.streamed:
            return iter([(slice(None), self.centred)])
        return self._less(self.mean, rows)

    @cached_property
    def scatter(self) -> np.ndarray:
        """(p, p) centred cross-products. Never asked of a wide sample."""
        return self._centre[1] if self.streamed else self.centred.T.dot(self.centred)

    @cached_property
    def squares(self) -> np.ndarray:
        """(p,) centred sums of squares; exactly 0 for a constant column."""
        if self.streamed:
            return self.scatter.diagonal()
        return np.einsum("ij,ij->j", self.centred, self.centred)

    @cached_property
    def extremes(self) -> tuple[np.ndarray, np.ndarray]:
        lows, highs = zip(
            *((block.min(axis=0), block.max(axis=0)) for _, block in self.blocks()), strict=True
        )
        return self.mean + np.min(lows, axis=0), self.mean + np.max(highs, axis=0)

    def project(self, weights: np.ndarray, rows: np.ndarray | None = None, dtype: type = float) -> np.ndarray:
        """(k, rows) centred scores on `weights` (k, p): a component a row, so a prefix is contiguous."""
        scores: np.ndarray = np.empty((len(weights), self.n if rows is None else len(rows)), dtype)
        for span, block in self.blocks(rows):
            np.matmul(weights, block.T, out=scores[:, span], casting="same_kind")
        return scores


class Classes:
    """A sample with labels. Classes that it lacks are left out of every array."""

    def __init__(self, sample: Sample, y: np.ndarray, groups: np.ndarray | None = None) -> None:
        self.sample, self.groups = sample, groups
        counts = np.bincount(y)
        self.present = np.flatnonzero(counts)
        self.counts = counts[self.present]
        self.y = y if counts.all() else np.searchsorted(self.present, y)
        self.solved: dict[Any, Any] = {}  # as `Sample.solved`, for those that depend on the labels
        self.dof = sample.n - len(self.counts)

    @cached_property
    def means(self) -> np.ndarray:
        """(classes, p) class means less the grand mean."""
        members = np.arange(len(self.counts))[:, None]
        sums = sum(np.dot((self.y[span] == members) * 1.0, block) for span, block in self.sample.blocks())
        return sums / self.counts[:, None]

    def residuals(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Fresh blocks of rows less their class means."""
        for span, block in self.sample.blocks():
            residual = self.means[self.y[span]]
            yield span, np.subtract(block, residual, out=residual)

    def within_scatter(self) -> np.ndarray:
        """(p, p) pooled within-class cross-products."""
        within = self.sample.scatter - (self.means.T * self.counts) @ self.means
        if np.all(within.diagonal() >= 1e-3 * self.sample.squares):
            return within
        # The subtraction cancels where a column all but separates the classes.
        return sum((block.T @ block for _, block in self.residuals()), np.zeros_like(within))
