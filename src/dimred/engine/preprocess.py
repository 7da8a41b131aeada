"""Preprocess one fold: a chain's steps in turn, each fitted on the training rows alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from dimred.engine.options import Classifier, Step
from dimred.methods.classifiers.problem import Rows, View
from dimred.methods.preprocessing.chains import names_out
from dimred.methods.preprocessing.scaling import standard_affine
from dimred.methods.reducers.pca import principal_axes
from dimred.methods.sample import Sample

HUGE_VALUES = 2**25

Steps = tuple[Step, ...]


def dense(values: Any) -> np.ndarray:
    if isinstance(values, tuple):  # scikit-learn's PLS also returns the scores of y
        values = values[0]
    return np.asarray(values.toarray() if sparse.issparse(values) else values, dtype=float)


class FittedStep(NamedTuple):
    """What a step learned: a fitted estimator, or for one that only shifts and divides, by how much."""

    step: Step
    estimator: Any
    offset: np.ndarray
    scale: np.ndarray

    def transform(self, rows: np.ndarray) -> np.ndarray:
        if self.estimator is None:
            return (rows - self.offset) / self.scale
        return dense(self.estimator.transform(rows))


@dataclass(frozen=True)
class Scaled:
    """A fold after some steps. A last shift and divisor apply to statistics and axes, and rows on demand."""

    sample: Sample
    test: np.ndarray  # the held-out rows of `sample.X`
    offset: np.ndarray
    scale: np.ndarray
    fitted: tuple[FittedStep, ...] = ()
    dtype: type = float  # of the training rows' scores

    @classmethod
    def of(cls, sample: Sample, test: np.ndarray) -> Scaled:
        return cls(sample, test, np.zeros(sample.p), np.ones(sample.p))

    def take(self, rows: np.ndarray) -> np.ndarray:
        block = self.sample.take(rows)
        block -= self.offset
        block /= self.scale
        return block

    def rows(self, k: int = 0) -> Rows:
        return self.take(self.sample.rows), self.take(self.test)

    def transform(self, rows: np.ndarray) -> np.ndarray:
        """Any rows in the table's own columns, without gaps, through the fitted steps."""
        for step in self.fitted:
            rows = step.transform(rows)
        return rows

    def names(self, features: Sequence[str]) -> tuple[str, ...]:
        """What the columns are called after the steps."""
        names = tuple(features)
        for step in self.fitted:
            if step.estimator is not None:
                names = names_out(step.estimator, names, len(step.scale))
        return names

    def project(self, components: np.ndarray) -> View:
        weights = components / self.scale
        return View.of_scores(
            self.sample.project(weights, dtype=self.dtype), self.sample.project(weights, self.test)
        )

    def sparing_memory(self, classifiers: list[Classifier]) -> Scaled:
        """Gives a huge table's scores in float32, to classifiers that would solve in float32 anyway."""
        if self.sample.n * self.sample.p <= HUGE_VALUES:
            return self
        spread = np.sqrt(self.sample.squares / self.sample.n) / self.scale
        suits = all(each.shortcut and each.shortcut.standardises for each in classifiers)
        return replace(self, dtype=np.float32) if suits and 1e-6 < spread.max() < 1e9 else self

    def standardised(self) -> Scaled:
        """The same columns at unit variance, whatever their last scaling was."""
        offset, scale = standard_affine(self.sample)
        return replace(self, offset=offset, scale=scale)

    def rotated(self, standardised_width: int | None = None) -> View:
        """Every column, rotated to be uncorrelated and no more than the rows, which is far quicker."""
        scores = self.project(principal_axes(self.sample, self.scale).components)
        return View(scores.train, scores.test, self.rows, standardised_width)


def _apply(step: Step, before: Scaled, y: np.ndarray) -> Scaled:
    if step.traits.affine:
        sample, test = before.sample, before.test
        if before.fitted and before.fitted[-1].estimator is None:  # the last scaling must reach the rows
            sample, test = _stacked(*before.rows())
        offset, scale = step.traits.affine(sample)
        return Scaled(sample, test, offset, scale, (*before.fitted, FittedStep(step, None, offset, scale)))

    estimator, (train, held_out) = step.fresh(), before.rows()
    train = dense(estimator.fit_transform(train, y))
    held_out = dense(estimator.transform(held_out)) if len(held_out) else train[:0]
    after = Scaled.of(*_stacked(train, held_out))
    if not np.isfinite(after.sample.X).all():
        raise ValueError(f"The scaler {step.name} gave NaN or infinity.")
    return replace(after, fitted=(*before.fitted, FittedStep(step, estimator, after.offset, after.scale)))


def _stacked(train: np.ndarray, test: np.ndarray) -> tuple[Sample, np.ndarray]:
    X = np.vstack([train, test]) if len(test) else train
    rows = np.arange(len(X))
    return Sample(X, rows[: len(train)]), rows[len(train) :]


class Preprocessor:
    """Applies chains to one fold. Chains with a common start share its work."""

    def __init__(self, sample: Sample, test: np.ndarray) -> None:
        self._done: dict[Steps, Scaled] = {(): Scaled.of(sample, test)}

    def apply(self, steps: Steps, y: np.ndarray) -> Scaled:
        """`y` holds the training rows' labels."""
        if steps not in self._done:
            self._done[steps] = _apply(steps[-1], self.apply(steps[:-1], y), y)
        return self._done[steps]

    def keep_only(self, is_needed: Callable[[Steps], bool]) -> None:
        self._done = {steps: done for steps, done in self._done.items() if not steps or is_needed(steps)}
