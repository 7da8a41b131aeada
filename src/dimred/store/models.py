"""Fitted pipelines as plain arrays and parameters: no pickle, and nothing private to scikit-learn."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from dimred.data import Recipe
from dimred.data.transformer import Columns
from dimred.engine.preprocess import dense
from dimred.engine.reduce import groups_for
from dimred.errors import InputError
from dimred.inference.verdict import Setting
from dimred.methods.build import build, build_classifier
from dimred.methods.classifiers.labels import for_classes
from dimred.methods.preprocessing.impute import MedianImputer
from dimred.methods.preprocessing.traits import step_traits
from dimred.methods.registry import built_in_names
from dimred.records import Record
from dimred.store.files import digest
from dimred.store.pipeline import StoredPipeline, fit_classifier, needs_codes


class TrainingRows(NamedTuple):
    """What the steps without a stored state are fitted on."""

    rows: np.ndarray  # the input of the first such step
    labels: np.ndarray
    groups: np.ndarray | None = None  # codes, for a reducer that chooses without splitting a group


@dataclass(frozen=True)
class StoredStep(Record):
    """A scaler, reducer or classifier. Without `state` it is fitted again on opening, as are all after it."""

    kind: str
    name: str
    spec: Any
    params: dict[str, Any] = field(default_factory=dict)  # the reducer's count
    state: dict[str, np.ndarray] | None = None  # its fitted attributes


@dataclass(frozen=True)
class Model(Record):
    """One reducer's recommended pipeline."""

    run: int
    setting: Setting
    steps: list[StoredStep]
    seed: int
    balance: bool
    classes: np.ndarray  # all the table's
    medians: np.ndarray  # of the training rows, for gaps in new ones
    extremes: np.ndarray  # (2, features) the least and the greatest training value
    rows_hash: str = ""  # of the training rows and their labels, by which they are known again
    rows: np.ndarray | None = None  # their positions, unless they are all that are not from `test_data`

    @property
    def needs_rows(self) -> bool:
        return any(step.state is None for step in self.steps)

    def check_trusted(self) -> None:
        """Opening a study builds the built-in methods and nothing else, unless the user trusts it."""
        targets = [str(target) for step in self.steps for target in _targets([step.spec, step.params])]
        if foreign := [target for target in targets if target not in built_in_names()]:
            raise InputError(
                f"This pipeline uses a plug-in, and opening it would run {', '.join(foreign)}.\n"
                "If you trust the study's author, pass --trust (in Python, pipeline(trust=True))."
            )

    def training_rows(self, X: np.ndarray, labels: np.ndarray, groups: np.ndarray | None) -> TrainingRows:
        """From the rows of the table that the pipeline was fitted on."""
        X = self._imputer().transform(X)
        for step in self.steps:
            if step.state is None:
                break
            X = self._estimator(step).transform(X)
        return TrainingRows(X, labels, groups)

    def pipeline(self, recipe: Recipe, row_count: int, training: TrainingRows | None) -> Pipeline:
        """The pipeline as it was fitted on `row_count` rows. `training` is needed only if `needs_rows`."""
        estimators = [self._estimator(step) for step in self.steps]
        for step, estimator in zip(self.steps, estimators, strict=True):
            if step.state and (derive_state := step_traits(estimator).derive_state):
                vars(estimator).update(derive_state(step.state, row_count))
        if self.needs_rows:
            assert training is not None
            self._fit_the_rest(estimators, training)

        built = list(zip(self.steps, estimators, strict=True))
        scalers = [(step.name, estimator) for step, estimator in built if step.kind == "scaler"]
        steps = [("columns", Columns(recipe)), ("imputer", self._imputer())]
        if len(scalers) == 1:
            steps.append(("scaler", scalers[0][1]))
        elif scalers:
            steps.append(("scaler", Pipeline(_with_distinct_names(scalers))))
        steps += [(step.kind, estimator) for step, estimator in built if step.kind != "scaler"]
        return StoredPipeline(steps)

    def _fit_the_rest(self, estimators: list[Any], training: TrainingRows) -> None:
        """As in the folds, transformers see classes coded from 0. The classifier must answer in labels."""
        present = np.flatnonzero(np.isin(self.classes, training.labels))
        labels, rows = self.classes[present], training.rows.copy()
        codes = pd.Index(labels).get_indexer(training.labels)
        for step, estimator in zip(self.steps[:-1], estimators, strict=False):
            if step.state is None:
                rows = dense(estimator.fit_transform(rows, codes, **groups_for(estimator, training.groups)))
        estimators[-1] = for_classes(estimators[-1], self.classes, present, needs_codes(labels))
        fit_classifier(estimators[-1], rows, labels, codes)

    def _imputer(self) -> MedianImputer:
        imputer = MedianImputer()
        imputer.statistics_, imputer.n_features_in_ = self.medians, len(self.medians)
        return imputer

    def _estimator(self, step: StoredStep) -> Any:
        if local := [target for target in _targets(step.spec) if "<" in str(target)]:
            raise InputError(
                f"The {step.kind} {step.name} uses {local[0]}, which a folder cannot store.\n"
                "Define it with def in a module that can be imported, and run the study again."
            )
        if step.kind == "classifier":
            estimator = build_classifier(step.name, step.spec, self.seed, self.balance)
        else:
            estimator = build(step.kind, step.name, step.spec, self.seed).set_params(**step.params)
        for attribute, value in (step.state or {}).items():
            if re.fullmatch(r"[a-z]\w*_", attribute):
                setattr(estimator, attribute, value if value.ndim else value.item())
        return estimator


def hash_of_rows(X: np.ndarray, labels: np.ndarray) -> str:
    return sha256(np.ascontiguousarray(X).data).hexdigest()[:16] + digest(labels)


def _with_distinct_names(steps: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    names = [name for name, _ in steps]
    return [
        (name if names.count(name) == 1 else f"{name}-{i}", step) for i, (name, step) in enumerate(steps, 1)
    ]


def _targets(node: Any) -> list[Any]:
    """Everything that building this description would call."""
    if isinstance(node, list):
        return [target for item in node for target in _targets(item)]
    if not isinstance(node, dict):
        return []
    own = [node["_target_"]] if "_target_" in node else []
    return own + _targets(list(node.values()))
