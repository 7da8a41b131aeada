"""Translate the estimator parameters of studies that were stored under scikit-learn 1.6 to 1.9.

dimred 0.1 and 0.2 stored every parameter of an estimator, in models.json and in config.yaml, including
those that scikit-learn has since deprecated or removed. The translation leaves the fitted model unchanged.
"""

import math
import re
from typing import Any

type Params = dict[str, Any]

_REGRESSION = "sklearn.linear_model.LogisticRegression"
_REGRESSION_CV = "sklearn.linear_model.LogisticRegressionCV"
_AUTO_REGRESSION = "dimred.AutoLogisticRegression"

_LOGISTIC_DEFAULTS: dict[str, list[Any]] = {
    "dual": [False],
    "intercept_scaling": [1],
    "l1_ratio": [None],
    "l1_ratios": [None, "warn"],
    "multi_class": ["auto", "multinomial"],
}
_PATH_DEFAULTS: dict[str, list[Any]] = {"alphas": [None, "warn"], "n_alphas": [100]}

# Class -> parameter -> former default values, which mean the same as omitting the parameter.
_FORMER_DEFAULTS: dict[str, dict[str, list[Any]]] = {
    _REGRESSION: _LOGISTIC_DEFAULTS,
    _REGRESSION_CV: _LOGISTIC_DEFAULTS,
    _AUTO_REGRESSION: _LOGISTIC_DEFAULTS | {"alpha": [1]},
    "sklearn.ensemble.GradientBoostingClassifier": {"criterion": ["friedman_mse"]},
    "sklearn.linear_model.ElasticNetCV": _PATH_DEFAULTS,
    "sklearn.linear_model.LassoCV": _PATH_DEFAULTS,
    "sklearn.linear_model.RidgeClassifierCV": {"store_cv_results": [None]},
    "sklearn.linear_model.SGDClassifier": {"eta0": [0]},
    "sklearn.svm.NuSVC": {"probability": [False]},
    "sklearn.svm.SVC": {"probability": [False]},
}

# Class -> removed or deprecated parameters on which no prediction depends, whatever their value.
_INERT_PARAMS = {
    _REGRESSION: ["n_jobs"],
    _REGRESSION_CV: ["use_legacy_attributes"],
    _AUTO_REGRESSION: ["dual", "n_jobs", "warm_start"],
    "sklearn.compose.ColumnTransformer": ["force_int_remainder_cols"],
}

_L1_RATIOS = {"l1": 1.0, "l2": 0.0}


def migrate_target(target: str, params: Params) -> tuple[str, Params]:
    """Return the importable name and the parameters of the class that a study stored as `target`."""
    if target.startswith("sklearn.") and target.endswith(".PassiveAggressiveClassifier"):  # removed in 1.10
        params = dict(params)
        learning_rate = "pa1" if params.pop("loss", "hinge") == "hinge" else "pa2"
        equivalent = {"penalty": None, "learning_rate": learning_rate, "eta0": params.pop("C", 1.0)}
        return "sklearn.linear_model.SGDClassifier", params | equivalent
    # dimred 0.2 stored these modules without their private parent package.
    return re.sub(r"^(sklearn\.\w+)\.(gradient_boosting|glm)\.", r"\1.", target), params


def migrate_params(target: str, params: Params) -> Params:
    """Return the `params` of the class named `target` as the installed scikit-learn takes them.

    Parameters that are current, and unknown ones, are returned unchanged.
    """
    if not target.startswith(("sklearn.", "dimred.")):
        return params
    params = {name: value for name, value in params.items() if not _is_obsolete(target, name, value)}
    if target in (_REGRESSION, _AUTO_REGRESSION):
        _replace_penalty(params)
    if target == _REGRESSION:
        _replace_inverse_penalty(params)
    if target == _REGRESSION_CV:
        _replace_penalty_grid(params)
    if target == "sklearn.preprocessing.KBinsDiscretizer" and params.get("quantile_method") == "warn":
        params["quantile_method"] = "linear"
    return params


def _is_obsolete(target: str, name: str, value: Any) -> bool:
    # "deprecated" is scikit-learn's default for a parameter that it is about to remove.
    former_defaults = ["deprecated", *_FORMER_DEFAULTS.get(target, {}).get(name, [])]
    is_former_default = isinstance(value, str | int | float | None) and value in former_defaults
    return is_former_default or name in _INERT_PARAMS.get(target, [])


def _replace_penalty(params: Params) -> None:
    """Express `penalty`, which took precedence over `l1_ratio` and `C`, through those two."""
    if "penalty" not in params or params["penalty"] not in (None, "elasticnet", *_L1_RATIOS):
        return
    penalty = params.pop("penalty")
    if penalty is None:
        params |= {"C": math.inf, "l1_ratio": 0.0}
    elif penalty in _L1_RATIOS:
        params["l1_ratio"] = _L1_RATIOS[penalty]


def _replace_inverse_penalty(params: Params) -> None:
    """Express `C` through `alpha`. scikit-learn is left to refuse an invalid `C`, or a value for both."""
    if isinstance(params.get("C"), int | float) and params["C"] > 0 and params.get("alpha", 1) == 1:
        params["alpha"] = 1 / params.pop("C")


def _replace_penalty_grid(params: Params) -> None:
    """Express `penalty` through `l1_ratios`, and `Cs` through `alphas`."""
    if (penalty := params.pop("penalty", None)) in _L1_RATIOS:
        params["l1_ratios"] = [_L1_RATIOS[penalty]]
    if "Cs" in params:
        Cs = params.pop("Cs")
        params["alphas"] = Cs if isinstance(Cs, int) else [1 / C for C in Cs]
