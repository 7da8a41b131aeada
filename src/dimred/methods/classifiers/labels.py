"""Parameters that name classes refer to the user's labels, whatever a fit is given as y."""

from typing import Any

import numpy as np
from sklearn.base import clone

from dimred.errors import InputError
from dimred.phrases import count, listed, quote

PRIORS = ("priors", "class_prior")


def _meaning(label: Any) -> float | str:
    """What 1 and 1.0, or True and JSON's 'true', have in common."""
    text = str(label)
    try:
        return float(text)
    except ValueError:
        return {"true": 1.0, "false": 0.0}.get(text.lower(), text)


def _weights(weights: dict, labels: np.ndarray) -> np.ndarray:
    """A weight for each label: 1 unless `weights` names it."""
    by_text = {str(label): position for position, label in enumerate(labels)}
    by_meaning = {_meaning(label): position for position, label in enumerate(labels)}
    result = np.ones(len(labels))
    for key, weight in weights.items():
        position = by_text.get(str(key), by_meaning.get(_meaning(key)))
        if position is None:
            raise InputError(f"class_weight names {quote(key)}, but the classes are {listed(labels)}.")
        try:
            result[position] = weight
        except TypeError, ValueError:
            raise InputError(f"class_weight needs a number for {quote(key)}, not {quote(weight)}.") from None
    return result


def _priors(name: str, priors: Any, labels: np.ndarray) -> np.ndarray:
    """A prior for each label, from a list in the order of the sorted labels."""
    if len(priors) != len(labels):
        raise InputError(
            f"{name} has {count(len(priors), 'value')}. "
            f"It needs one for each class, in this order: {listed(np.sort(labels))}."
        )
    result = np.empty(len(labels))
    result[np.argsort(labels)] = priors
    return result


def for_classes(estimator: Any, labels: np.ndarray, present: np.ndarray, as_codes: bool) -> Any:
    """A clone to fit on the classes `labels[present]`, with y as their positions there or as the labels."""
    fresh = clone(estimator)
    targets = np.arange(len(present)) if as_codes else labels[present]
    changes: dict[str, Any] = {}
    for path, value in fresh.get_params().items():
        name = path.rpartition("__")[2]
        if name == "class_weight" and isinstance(value, dict):
            weights = _weights(value, labels)[present]
            changes[path] = dict(zip(targets.tolist(), weights.tolist(), strict=True))
        elif name in PRIORS and isinstance(value, list | tuple | np.ndarray):
            priors = _priors(name, value, labels)
            kept = priors[present][np.argsort(targets)]
            changes[path] = kept * (priors.sum() / kept.sum())  # the absent classes' share goes to the rest
    return fresh.set_params(**changes) if changes else fresh
