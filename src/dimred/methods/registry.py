"""The built-in methods. Each is registered in its own source file, with what the engine may assume of it."""

import pkgutil
from functools import cache
from importlib import import_module
from itertools import takewhile
from typing import Any

_FOLDERS = ("preprocessing", "reducers", "classifiers")
_registered: dict[type, Any] = {}


def register(estimator_class: type, traits: Any = None) -> None:
    """Declare a class built in, so that a stored study may build it without being trusted.

    `traits` is a record from the `traits` module of the method's folder, or None if nothing is assumed.
    """
    _registered[estimator_class] = traits


@cache
def built_in() -> dict[type, Any]:
    """Every built-in class, with its traits."""
    for folder in _FOLDERS:
        package = import_module(f"dimred.methods.{folder}")
        for module in pkgutil.iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")
    return _registered


def public_name(estimator_class: type) -> str:
    """The name that a config file gives a class: dimred.EigenPCA, sklearn.svm.SVC."""
    parts = estimator_class.__module__.split(".")
    if parts[0] == "dimred":
        parts = parts[:1]
    elif parts[0] == "sklearn":
        parts = list(takewhile(lambda part: not part.startswith("_"), parts))
    return ".".join([*parts, estimator_class.__qualname__])


def built_in_names() -> dict[str, type]:
    return {public_name(each): each for each in built_in()}
