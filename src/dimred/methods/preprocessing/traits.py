"""What is known of each preprocessing step beyond `fit` and `transform`. A plug-in needs none of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.pipeline import Pipeline

from dimred.methods.registry import built_in
from dimred.methods.sample import Sample

Affine = tuple[np.ndarray, np.ndarray]  # offset and scale, as in (x - offset) / scale


@dataclass(frozen=True)
class StepInput:
    """What a step would be given at its place in a chain. For refusing a chain, never for fitting it."""

    rows: np.ndarray | None  # some rows after the earlier steps; None after a plug-in
    features: Sequence[str]  # the table's own, before any filter
    named: bool  # whether the table names its features, or they are only positions
    changed_by: str | None = None  # the latest earlier step that changed the values
    filtered_by: str | None = None  # the latest earlier filter


@dataclass(frozen=True)
class StepTraits:
    """What the engine may assume of a step. The defaults assume nothing."""

    title: str  # in a paper's words
    label_free: bool = False
    selects: bool = False  # a filter: it keeps some features, unchanged
    storable: bool = False  # its whole fitted state is public attributes that hold arrays or numbers
    # For a step that only shifts and divides: its offset and scale, from a sample's statistics,
    affine: Callable[[Sample], Affine] | None = None
    # and the fitted attributes with which it applies them.
    affine_state: Callable[[np.ndarray, np.ndarray], dict[str, np.ndarray]] | None = None
    # (those attributes, the number of training rows) -> its other fitted attributes, which a refit deletes
    derive_state: Callable[[dict[str, np.ndarray], int], dict[str, Any]] | None = None
    details: Callable[[Any], str] | None = None  # an estimator's parameters, in a paper's words
    objection: Callable[[Any, StepInput], str | None] | None = None  # why it cannot take this input, if so
    table_params: Callable[[Sequence[str]], dict[str, Any]] | None = None  # those that feature names decide


def _identity(sample: Sample) -> Affine:
    return np.zeros(sample.p), np.ones(sample.p)


def single_steps(estimator: Any) -> list[Any]:
    """The estimators inside a Pipeline, however nested; any other step by itself; nothing for None."""
    if estimator is None or estimator == "passthrough":
        return []
    if isinstance(estimator, Pipeline):
        return [step for _, part in estimator.steps for step in single_steps(part)]
    return [estimator]


def step_traits(estimator: Any) -> StepTraits:
    """The traits of any step: built in, a plug-in, or None for the step that does nothing."""
    if estimator is None:
        return StepTraits("no scaling", label_free=True, storable=True, affine=_identity)
    kind = type(estimator)
    known = built_in().get(kind)
    if not isinstance(known, StepTraits):
        selects = any(isinstance(step, SelectorMixin) for step in single_steps(estimator))
        return StepTraits(kind.__name__, selects=selects)
    if known.affine and estimator.get_params() != kind().get_params():  # the formula is the defaults'
        return replace(known, storable=False, affine=None, affine_state=None)
    return known
