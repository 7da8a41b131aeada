"""Settings as plain values that can be stored, estimators included."""

import inspect
import os
from annotationlib import Format
from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any

from dimred.errors import redact_value
from dimred.methods.registry import public_name


def get_default_params(constructor: Callable[..., Any]) -> dict[str, Any]:
    """Return parameter name -> default value, for the parameters of `constructor` that have a default."""
    try:
        parameters = inspect.signature(constructor, annotation_format=Format.FORWARDREF).parameters
    except ValueError:  # a compiled class may have no signature
        return {}
    return {name: param.default for name, param in parameters.items() if param.default is not param.empty}


def _get_params_to_store(estimator: Any) -> dict[str, Any]:
    """Return the parameters that differ from their defaults, since a library may remove any of the others.

    dimred's own estimators keep all theirs, so that a new default cannot change a stored study.
    """
    params = estimator.get_params(deep=False)
    if public_name(type(estimator)).startswith("dimred."):
        return params
    defaults = get_default_params(type(estimator))
    # By repr, which tells 1 from 1.0 and is defined for arrays and NaN.
    return {
        name: value
        for name, value in params.items()
        if name not in defaults or repr(value) != repr(defaults[name])
    }


def plain(value: Any) -> Any:
    """As JSON and YAML hold it, without the secrets in URLs. An estimator becomes its description."""
    if isinstance(value, dict):  # class weights are keyed by number
        return {
            int(key) if isinstance(key, Integral) else str(key): plain(item) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, str | os.PathLike):
        return redact_value(str(value))
    if hasattr(value, "tolist") and not isinstance(value, type):  # NumPy's arrays and numbers
        return plain(value.tolist())
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, partial):
        return plain(value.func) | {"_args_": plain(value.args)} | plain(value.keywords)
    if hasattr(value, "__qualname__") and getattr(value, "__module__", None):  # a function or a class
        return {"_target_": public_name(value), "_partial_": True}
    if hasattr(value, "get_params"):
        return {"_target_": public_name(type(value))} | plain(_get_params_to_store(value))
    return f"<{type(value).__name__}>"  # no config can build it, so building names it as a bad parameter
