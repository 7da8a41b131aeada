"""Which classifiers have a shortcut. Any other estimator, or other parameters, are fitted as they are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from dimred.methods.classifiers.problem import Answers, Problems
from dimred.methods.plain import get_default_params
from dimred.methods.registry import built_in


@dataclass(frozen=True)
class Shortcut:
    """A quick way to a classifier's own answers, on many folds and counts at once."""

    predict_path: Callable[[Any, Problems], Iterator[Answers]]  # the answers at each count, in order
    gives_probabilities: bool = True
    rotation_free: bool = True  # unreduced columns may be rotated: the answers are the same, and sooner
    standardises: bool = False  # it standardises its columns, so only standardised ones may be rotated
    takes_padding: bool = False  # folds of slightly different sizes may share a batch
    row_limit: int | None = None  # where it becomes too slow to be a default
    # (estimator, view, y, basis, centre) -> fitted attributes, to store a model without its rows
    fitted_state: Callable[..., dict[str, np.ndarray]] | None = None


_get_cached_defaults = cache(get_default_params)


def has_defaults(estimator: Any, but: tuple[str, ...] = ()) -> bool:
    """Whether every parameter, but those named, is at its default."""
    defaults = _get_cached_defaults(type(estimator))  # type: ignore[arg-type]
    return all(np.array_equal(getattr(estimator, name), defaults[name]) for name in defaults.keys() - but)


def shortcut(estimator: Any) -> Shortcut | None:
    """A classifier is registered with a function that gives the shortcut, if any, for its parameters."""
    find = built_in().get(type(estimator))
    return find(estimator) if callable(find) else None
