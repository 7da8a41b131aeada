"""Steps in a row: whether they suit a table, what becomes of its feature names, and how a paper says it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
from sklearn.base import clone

from dimred.errors import InputError
from dimred.methods.preprocessing.impute import MedianImputer
from dimred.methods.preprocessing.traits import StepInput, StepTraits, single_steps, step_traits
from dimred.methods.registry import built_in, public_name

PROBE_CELLS = 2**19  # about this many values are passed through a chain to check it


def table_params(estimator: Any, features: Sequence[str]) -> dict[str, Any]:
    """Parameters that the table's feature names decide, such as where a spectrum has gaps."""
    decide = step_traits(estimator).table_params
    return decide(features) if decide else {}


def check_chain(steps: list[tuple[str, Any]], features: Sequence[str], named: bool, X: np.ndarray) -> None:
    """Refuse a chain of (name, unfitted estimator) that makes no sense for this table.

    Some rows go through copies of the steps, so that each can object to what it would really be given.
    Nothing that is fitted here is kept.
    """
    chain = "+".join(name for name, _ in steps)
    parts = [(name, step) for name, estimator in steps for step in single_steps(estimator)]
    while parts and not step_traits(parts[-1][1]).objection:
        parts.pop()
    if not parts:
        return
    given = StepInput(_probe(X), features, named)
    for name, step in parts:
        objection = step_traits(step).objection
        if objection and (reason := objection(step, given)):
            raise InputError(f"scaler={chain}: {name} {reason}")
        given = _after(name, step, given)


def _probe(X: np.ndarray) -> np.ndarray:
    """Evenly spaced rows and the one with the table's lowest value, with their gaps filled."""
    spaced = np.arange(0, len(X), max(1, len(X) // max(100, PROBE_CELLS // X.shape[1])))
    lowest = np.nan_to_num(np.fmin.reduce(X, axis=1), nan=np.inf).argmin()
    return np.asarray(MedianImputer().fit_transform(X[np.union1d(spaced, [lowest])]))


def _after(name: str, step: Any, given: StepInput) -> StepInput:
    known = step_traits(step)
    if known.selects:  # any of the features may be kept in some fold, so all go on
        return replace(given, filtered_by=name)
    if given.rows is None or not known.label_free:
        return replace(given, rows=None, changed_by=name)
    return replace(given, rows=np.asarray(clone(step).fit_transform(given.rows)), changed_by=name)


def names_out(fitted: Any, names: Sequence[str], width: int) -> tuple[str, ...]:
    """The names of the `width` features that a fitted step returns, given those that it took."""
    steps = single_steps(fitted)
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        returned = width if following is None else getattr(following, "n_features_in_", len(names))
        names = _names_after(step, names, returned)
    return tuple(names)


def _names_after(step: Any, names: Sequence[str], width: int) -> Sequence[str]:
    if hasattr(step, "get_support"):
        return [names[column] for column in step.get_support(indices=True)]
    try:
        declared = step.get_feature_names_out(np.asarray(names, dtype=object))
    except AttributeError, TypeError, ValueError:  # a plug-in need not name its output
        declared = names
    if len(declared) == width:
        return [str(name) for name in declared]
    return [f"{type(step).__name__.lower()}{column}" for column in range(width)]


def describe(estimator: Any) -> str:
    """A step with its parameters, in a paper's words. Plug-ins are given as the call that makes them."""
    steps = single_steps(estimator) or [None]
    return ", then ".join(_describe_step(step) for step in steps)


def _describe_step(step: Any) -> str:
    known = step_traits(step)
    if step is None:
        return known.title
    if known.details:
        return f"{known.title} {known.details(step)}"
    if not isinstance(built_in().get(type(step)), StepTraits):
        return _as_code(step)
    changed = _changed_params(step)
    return f"{known.title} ({changed})" if changed else known.title


def _as_code(value: Any) -> str:
    """Like repr, but with no memory address, so that the same study is always worded the same."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        return f"{public_name(type(value))}({_changed_params(value)})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_as_code, value))}]"
    if isinstance(value, partial):
        return _as_code(value.func) + "".join(f" with {k}={_as_code(v)}" for k, v in value.keywords.items())
    return getattr(value, "__name__", None) or repr(value)


def _changed_params(estimator: Any) -> str:
    defaults = {name: repr(each.default) for name, each in signature(type(estimator)).parameters.items()}
    params = estimator.get_params(deep=False)
    changed = {name: value for name, value in params.items() if repr(value) != defaults.get(name)}
    return ", ".join(f"{name}={_as_code(value)}" for name, value in changed.items())
