"""Scalers that only shift and divide each column, so that they follow from a sample's statistics."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from dimred.methods.preprocessing.base import FeatureKeepingStep
from dimred.methods.preprocessing.traits import Affine, StepTraits
from dimred.methods.registry import register
from dimred.methods.sample import Sample

EPS = np.finfo(float).eps


class ParetoScaler(FeatureKeepingStep):
    """Centre, and divide by the square root of the standard deviation."""

    def _learn(self, X: np.ndarray) -> None:
        self.mean_, self.scale_ = _pareto_affine(Sample(X))

    def _apply(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) / self.scale_


def standard_affine(sample: Sample) -> Affine:
    """Each column's mean and standard deviation, with 1 for the deviation of a constant column."""
    deviation = np.sqrt(sample.squares / sample.n)
    # scikit-learn's test for a column that is constant but for rounding
    return sample.mean, np.where(deviation > sample.n * EPS * np.abs(sample.mean), deviation, 1.0)


def _pareto_affine(sample: Sample) -> Affine:
    mean, deviation = standard_affine(sample)
    return mean, np.sqrt(deviation)


def _minmax_affine(sample: Sample) -> Affine:
    low, high = sample.extremes
    return low, _range_or_one(low, high)


def _robust_affine(sample: Sample) -> Affine:
    low, median, high = np.percentile(sample.take(sample.rows), [25, 50, 75], axis=0, overwrite_input=True)
    return median, _range_or_one(low, high)


def _range_or_one(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.where(high - low < 10 * EPS, 1.0, high - low)


def _mean_state(offset: np.ndarray, scale: np.ndarray) -> dict[str, np.ndarray]:
    return {"mean_": offset, "scale_": scale}


def _minmax_state(offset: np.ndarray, scale: np.ndarray) -> dict[str, np.ndarray]:
    return {"min_": -offset / scale, "scale_": 1 / scale}


def _robust_state(offset: np.ndarray, scale: np.ndarray) -> dict[str, np.ndarray]:
    return {"center_": offset, "scale_": scale}


def _derive_standard_state(state: dict[str, np.ndarray], row_count: int) -> dict[str, Any]:
    return {"var_": state["scale_"] ** 2, "n_samples_seen_": np.int64(row_count)}


def _derive_minmax_state(state: dict[str, np.ndarray], row_count: int) -> dict[str, Any]:
    low, span = -state["min_"] / state["scale_"], 1 / state["scale_"]
    return {"data_min_": low, "data_max_": low + span, "data_range_": span, "n_samples_seen_": row_count}


_scaler = partial(StepTraits, label_free=True, storable=True)
register(
    StandardScaler,
    _scaler(
        "standardisation",
        affine=standard_affine,
        affine_state=_mean_state,
        derive_state=_derive_standard_state,
    ),
)
register(ParetoScaler, _scaler("Pareto scaling", affine=_pareto_affine, affine_state=_mean_state))
register(
    MinMaxScaler,
    _scaler(
        "min-max scaling",
        affine=_minmax_affine,
        affine_state=_minmax_state,
        derive_state=_derive_minmax_state,
    ),
)
register(
    RobustScaler,
    _scaler("scaling by median and interquartile range", affine=_robust_affine, affine_state=_robust_state),
)
