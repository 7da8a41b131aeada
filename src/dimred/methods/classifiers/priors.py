"""Weigh classes equally, by dividing a classifier's probabilities by the classes' training shares."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from dimred.methods.classifiers.scores import normalised
from dimred.methods.registry import register


def balanced_choice(votes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The class with the most votes for its size, along the last axis.

    Classes with equal votes and about equal sizes (within a row, or a tenth) are tied, and the first wins.
    Holding a row out makes its own class the smaller, so a tie settled by size would give its label away.
    """
    best = (votes / sizes).argmax(axis=-1, keepdims=True)
    best_size = np.take_along_axis(sizes, best, axis=-1)
    tied = votes == np.take_along_axis(votes, best, axis=-1)
    tied &= sizes <= best_size + np.maximum(1, best_size // 10)
    return tied.argmax(axis=-1)


class BalancedVotes(ClassifierMixin, BaseEstimator):
    """Predicts from a subclass's `_votes`, which favour large classes, and its `class_count_`."""

    classes_: np.ndarray
    class_count_: np.ndarray

    def _votes(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return normalised(self._votes(X) / self.class_count_)

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.classes_[balanced_choice(self._votes(X), self.class_count_[None])]


class EqualPriors(BalancedVotes):
    """`estimator`'s probabilities over the classes' training shares, scaled to sum to 1.

    Fitted: `estimator_`, `classes_`, `class_count_`.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        self.estimator_ = clone(self.estimator).fit(X, y)
        self.classes_, self.class_count_ = np.unique(column_or_1d(y), return_counts=True)
        return self

    @property
    def n_features_in_(self) -> int:
        return self.estimator_.n_features_in_

    def _votes(self, X: Any) -> np.ndarray:
        return self.estimator_.predict_proba(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags


register(EqualPriors)
