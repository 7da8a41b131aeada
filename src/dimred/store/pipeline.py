"""The pipeline that a study hands to its user."""

from typing import Any, Self

import numpy as np
from sklearn import get_config
from sklearn.pipeline import Pipeline
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import column_or_1d

from dimred.methods.preprocessing.traits import single_steps


def needs_codes(labels: np.ndarray) -> bool:
    """Whether `labels` are fractional numbers, which scikit-learn's classifiers refuse as classes."""
    return type_of_target(labels) == "continuous"


def fit_classifier(classifier: Any, X: Any, labels: np.ndarray, codes: np.ndarray, **params: Any) -> None:
    """Fit `classifier` to predict `labels[codes]`, for distinct `labels` and a code for each row of `X`."""
    if needs_codes(labels):
        classifier.fit(X, codes, **params).classes_ = labels
    else:
        classifier.fit(X, labels[codes], **params)


class StoredPipeline(Pipeline):
    """A scikit-learn `Pipeline` that refits as the study's folds did, and has names under `set_output`."""

    steps: list[tuple[str, Any]]

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Fit every step again. As in the folds, transformers see the classes of `y` coded from 0.

        `params` are keyed `step__parameter`. Under metadata routing, or without a classifier as the last of
        several steps, this is `Pipeline.fit`.
        """
        ends_in_classifier = len(self) > 1 and self.steps[-1][0] == "classifier" and hasattr(self[-1], "fit")
        if y is None or not ends_in_classifier or get_config()["enable_metadata_routing"]:
            return super().fit(X, y, **params)
        labels, codes = np.unique(column_or_1d(y), return_inverse=True)
        prefix = "classifier__"
        classifier_params = {
            key.removeprefix(prefix): params.pop(key) for key in list(params) if key.startswith(prefix)
        }
        transformers = self[:-1]
        transformed = transformers.fit_transform(X, codes, **params)
        self.steps = [*transformers.steps, self.steps[-1]]  # under `memory`, clones were fitted
        if isinstance(transformed, tuple):  # scikit-learn's PLS also returns the scores of y
            transformed = transformed[0]
        fit_classifier(self[-1], transformed, labels, codes, **classifier_params)
        return self

    def set_output(self, *, transform: Any = None) -> Self:
        """A step warns unless it has `feature_names_in_` exactly when it is given a DataFrame."""
        super().set_output(transform=transform)
        # An unfitted clone gets its feature names from `fit`.
        if transform is None or not self.__sklearn_is_fitted__():
            return self
        first, *later = single_steps(self)
        names = first.get_feature_names_out()
        for step in later:
            vars(step).pop("feature_names_in_", None)
            if transform != "default":
                vars(step)["feature_names_in_"] = names
            if hasattr(step, "get_feature_names_out"):
                names = step.get_feature_names_out(names)
        return self
