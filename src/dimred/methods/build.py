"""An estimator from its description in a config file."""

from functools import partial
from pkgutil import resolve_name
from typing import Any

from sklearn.base import clone

from dimred.errors import InputError
from dimred.methods.classifiers.balance import balanced
from dimred.methods.param_migration import migrate_params, migrate_target
from dimred.methods.plain import get_default_params
from dimred.methods.registry import public_name

BALANCE_KEY = "_balance_"  # says how a classifier is made to weigh the classes equally
COUNT_KEY = "_count_"  # names the parameter that sets a reducer's width, where it is not n_components


def _instantiate(node: Any) -> Any:
    if isinstance(node, list):
        return [_instantiate(item) for item in node]
    if not isinstance(node, dict):
        return node
    values = {key: _instantiate(value) for key, value in node.items()}
    if "_target_" not in values:
        return values
    params = {key: value for key, value in values.items() if not key.startswith("_")}
    target_name, params = migrate_target(values["_target_"], params)
    target, arguments = resolve_name(target_name), values.get("_args_", ())
    if values.get("_partial_"):
        return partial(target, *arguments, **params) if arguments or params else target
    if isinstance(target, type):
        params = migrate_params(public_name(target), params)
    # JSON and YAML have no tuples, and scikit-learn refuses a list for feature_range and the like.
    for name, default in get_default_params(target).items():
        if isinstance(default, tuple) and isinstance(params.get(name), list):
            params[name] = tuple(params[name])
    return target(*arguments, **params)


def build(kind: str, name: str, spec: Any, seed: int) -> Any:
    """The unfitted, seeded estimator, or None for an empty description: the step that does nothing."""
    if spec is None or spec == {}:
        return None
    try:
        estimator = _instantiate(spec) if isinstance(spec, dict) else clone(spec)
        needed = "predict" if kind == "classifier" else "transform"
        if not hasattr(estimator, needed):
            raise TypeError(f"it needs a _target_ whose estimator has a {needed} method")
        params = estimator.get_params()
        if hasattr(estimator, "_parameter_constraints"):  # a bad value is refused before any fit
            estimator._validate_params()
        if hasattr(estimator, "check_params"):
            estimator.check_params()
    except Exception as error:
        raise InputError(f"Cannot build the {kind} '{name}': {error}") from error
    unseeded = {key: seed for key, value in params.items() if key.endswith("random_state") and value is None}
    return estimator.set_params(**unseeded)


def build_classifier(name: str, spec: Any, seed: int, balance: bool) -> Any:
    """With `balance`, it weighs the classes equally if its description says how."""
    estimator = build("classifier", name, spec, seed)
    how = spec.get(BALANCE_KEY) if isinstance(spec, dict) else None
    return balanced(estimator, how) if balance else estimator


def count_parameter(spec: Any, estimator: Any) -> str | None:
    """The parameter that `n_components` sets; None for a reducer that decides its own width."""
    if isinstance(spec, dict) and COUNT_KEY in spec:
        return spec[COUNT_KEY]
    return "n_components" if estimator is not None and "n_components" in estimator.get_params() else None
