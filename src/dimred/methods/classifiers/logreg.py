"""Logistic regression whose default penalty does not depend on the units of its columns."""

import math
from collections.abc import Iterator
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import validate_data

from dimred.errors import InputError
from dimred.methods.classifiers.objective import logits
from dimred.methods.classifiers.problem import Answers, Problems, View
from dimred.methods.classifiers.softmax import weight_path
from dimred.methods.classifiers.traits import Shortcut, has_defaults
from dimred.methods.registry import register


def auto_penalty(width: int, classes: int = 2) -> float:
    """The C that `C="auto"` uses on so many standardised columns.

    More columns, and classes beyond ten, bring more weights to overfit with, and so a stronger penalty.
    """
    return min(10.0, 100 / width) / max(1.0, math.sqrt(classes / 10))


class AutoLogisticRegression(LogisticRegression):
    """scikit-learn's `LogisticRegression`, with the penalty given as `C`, which may be "auto".

    A number for `C` is scikit-learn's `alpha=1 / C`. "auto" standardises each column on the training rows,
    and takes C from `auto_penalty`. Either way `coef_` and `intercept_` apply to the columns as they are
    given. The other parameters are scikit-learn's.
    """

    def __init__(
        self,
        *,
        C: float | str = 1.0,
        l1_ratio: float = 0.0,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        intercept_scaling: float | None = None,
        class_weight: dict[Any, float] | str | None = None,
        random_state: Any = None,
        solver: str = "auto",
        max_iter: int = 100,
        verbose: int = 0,
    ) -> None:
        self.C = C
        self.l1_ratio = l1_ratio
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.random_state = random_state
        self.solver = solver
        self.max_iter = max_iter
        self.verbose = verbose

    def _build_regression(self, C: float) -> LogisticRegression:
        # None leaves a parameter at scikit-learn's default, which a deprecated one must keep.
        params = {
            name: value for name, value in self.get_params().items() if name != "C" and value is not None
        }
        return LogisticRegression(alpha=1 / C, **params)

    def _validate_params(self) -> None:
        if not (self.C == "auto" or (isinstance(self.C, Real) and float(self.C) > 0)):
            raise InputError(f"C must be 'auto' or a positive number, not {self.C!r}.")
        self._build_regression(1.0)._validate_params()

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to `X` (n_samples, n_features) and `y` (n_samples,), with optional weights (n_samples,)."""
        self._validate_params()
        if self.C == "auto":
            X, y = validate_data(self, X, y, dtype=np.float64)
            scaler = StandardScaler().fit(X, sample_weight=sample_weight)
            C = auto_penalty(X.shape[1], len(np.unique(y)))
            regression = self._build_regression(C).fit(scaler.transform(X), y, sample_weight)
            regression.coef_ /= scaler.scale_
            regression.intercept_ -= regression.coef_ @ scaler.mean_
        else:
            X, y = validate_data(self, X, y, accept_sparse=True)
            regression = self._build_regression(float(self.C)).fit(X, y, sample_weight)
        self.coef_, self.intercept_ = regression.coef_, regression.intercept_
        self.classes_, self.n_iter_ = regression.classes_, regression.n_iter_
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self.C != "auto"
        tags.array_api_support = False
        return tags


def _get_inverse_penalty(model: LogisticRegression) -> Any:
    """Return C, as a number or "auto". scikit-learn's own `C` is deprecated, and overrides `alpha`."""
    C = getattr(model, "C", "deprecated")
    if C != "deprecated":
        return C
    return 1 / model.alpha if model.alpha else math.inf


def _weights(model: LogisticRegression, problems: Problems) -> Iterator[np.ndarray]:
    """The weights (B, classes, 1 + k) on the views' own components, at each count k."""
    sizes = problems.sizes()
    if model.class_weight == "balanced":
        class_weight = sizes.mean(axis=1, keepdims=True) / sizes
    else:
        class_weight = np.ones(sizes.shape)
    C, width = _get_inverse_penalty(model), problems.views[0].standardised_width
    Cs = [auto_penalty(width or k, problems.n_classes) if C == "auto" else C for k in problems.counts]
    return weight_path(problems, class_weight, Cs, standardise=C == "auto")


def predict_path(model: LogisticRegression, problems: Problems) -> Iterator[Answers]:
    test = problems.test()
    for k, W in zip(problems.counts, _weights(model, problems), strict=True):
        fit = logits(W, test[:, :k]).mT
        yield Answers(fit.argmax(axis=2), partial(softmax, fit, axis=2))


def fitted_state(
    model: LogisticRegression, view: View, y: np.ndarray, basis: np.ndarray, centre: np.ndarray
) -> dict[str, np.ndarray]:
    """`coef_` and `intercept_` for the rows whose scores, `(rows - centre) @ basis.T`, are the view's."""
    (W,) = next(_weights(model, Problems([view], y[None], int(y.max()) + 1, (len(view.train),))))
    if len(W) == 2:
        W = W[1:] - W[:1]
    coef = W[:, 1:] @ basis
    return {"coef_": coef, "intercept_": W[:, 0] - coef @ centre}


def _shortcut(model: LogisticRegression) -> Shortcut | None:
    C = _get_inverse_penalty(model)
    is_auto = C == "auto"
    penalty_param = "alpha" if getattr(model, "C", "deprecated") == "deprecated" else "C"
    converges = model.tol <= 1e-6 and model.max_iter >= 100 and model.solver != "liblinear"
    applies = (
        converges
        and (is_auto or 0 < C < 1e6)
        and model.class_weight in (None, "balanced")
        and has_defaults(
            model, but=(penalty_param, "class_weight", "tol", "max_iter", "solver", "random_state")
        )
    )
    return (
        Shortcut(predict_path, standardises=is_auto, takes_padding=True, fitted_state=fitted_state)
        if applies
        else None
    )


register(LogisticRegression, _shortcut)
register(AutoLogisticRegression, _shortcut)
