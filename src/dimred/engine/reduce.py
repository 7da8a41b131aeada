"""Reduce one fold, by a reducer's solver where it has one and as a plain estimator otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from dimred.engine.options import Reducer
from dimred.engine.preprocess import Scaled, dense
from dimred.errors import LimitError
from dimred.methods.classifiers.problem import Rows, View
from dimred.methods.geometry import check_orthonormal
from dimred.methods.reducers.axes import Axes, width
from dimred.methods.reducers.traits import traits
from dimred.methods.sample import Classes
from dimred.settings import Count


@dataclass(frozen=True)
class Reduction:
    """One fit of a reducer on one fold."""

    scaled: Scaled
    axes: Axes | None = None  # from a solver
    estimator: Any = None  # or a fitted estimator, with its output
    rows: Rows | None = None

    @property
    def available(self) -> int:
        return len(self.axes.components) if self.axes else self.rows[0].shape[1] if self.rows else 0

    @property
    def ratios(self) -> np.ndarray | None:
        return self.axes.ratios if self.axes else getattr(self.estimator, "explained_variance_ratio_", None)

    @cached_property
    def components(self) -> np.ndarray | None:
        """(k, p) axes in the scaled columns, for a reducer that names any."""
        if self.axes:
            return self.axes.components
        if hasattr(self.estimator, "scalings_"):
            return self.estimator.scalings_.T[: self.available]
        named = getattr(self.estimator, "components_", np.zeros(0))
        return dense(named) if np.shape(named) == (self.available, self.scaled.sample.p) else None

    def transform(self, rows: np.ndarray) -> np.ndarray:
        """(rows, k) scores of any rows in the table's own columns, without gaps."""
        rows = self.scaled.transform(rows)
        if self.axes is None:
            return dense(self.estimator.transform(rows))
        centre = (self.scaled.sample.mean - self.scaled.offset) / self.scaled.scale
        return (rows - centre) @ self.axes.components.T

    def view(self, k: int) -> View:
        if self.rows is None:
            return self.scaled.project(np.asarray(self.components)[:k])
        return View.of_rows(self.rows[0][:, :k], self.rows[1][:, :k])


def groups_for(estimator: Any, groups: np.ndarray | None) -> dict[str, Any]:
    """The keywords that give a reducer's `fit` the groups, as its solver has them in the folds."""
    return {"groups": groups} if traits(estimator).solves and has_fit_parameter(estimator, "groups") else {}


def fit_reducer(reducer: Reducer, scaled: Scaled, classes: Classes, count: Count | None) -> Reduction:
    """Up to `count` components, or all that these rows can give."""
    sample, known = scaled.sample, reducer.traits
    if known.nested and known.limit:
        limit, _ = known.limit(sample.n, sample.p, len(classes.counts))
        count = max(1, min(count or limit, limit))
    if known.solves:
        return Reduction(scaled, reducer.estimator.solve(classes, scaled.scale, count))
    estimator, (train, test) = reducer.sized(count), scaled.rows()
    try:
        train = dense(estimator.fit_transform(train, classes.y))
    except ValueError as error:
        if count and count > min(sample.n, sample.p):
            raise LimitError(f"{count} components are too many for {reducer.name}: {error}") from error
        raise
    test = dense(estimator.transform(test)) if len(test) else train[:0]
    if not (np.isfinite(train).all() and np.isfinite(test).all()):
        raise ValueError(f"The reducer {reducer.name} gave NaN or infinity.")
    return Reduction(scaled, None, estimator, (train, test))


Views = list[tuple[dict[Count | None, int], View | Exception]]  # counts with their widths, and what they got


def reduce(reducer: Reducer, scaled: Scaled, classes: Classes, counts: list[Count | None]) -> Iterator[Views]:
    """The fold at every count: from one fit where a fit's leading components are the smaller fit."""
    for some in [counts] if reducer.traits.nested else [[count] for count in counts]:
        try:
            yield _reduce_once(reducer, scaled, classes, some)
        except Exception as error:
            yield [(dict.fromkeys(some, 0), error)]


def _reduce_once(reducer: Reducer, scaled: Scaled, classes: Classes, counts: list[Count | None]) -> Views:
    whole = [count for count in counts if isinstance(count, int)]
    if not reducer.traits.nested and isinstance(counts[0], float) and reducer.traits.family is None:
        raise LimitError("This reducer has no explained variance, so it takes a count and not a share.")
    reduction = fit_reducer(reducer, scaled, classes, max(whole) if len(whole) == len(counts) else None)
    widths: dict[Count | None, int] = {}
    views: Views = []
    for count in counts:
        try:
            widths[count] = width(count, reduction.available, reduction.ratios)
        except LimitError as error:
            views.append(({count: 0}, error))
    if widths:
        k = max(widths.values())
        if reducer.traits.family == "pca":
            check_orthonormal(np.asarray(reduction.components)[:k])
        views.append((widths, reduction.view(k)))
    return views
