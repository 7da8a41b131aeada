"""Plan the grid: which candidates there are, which cannot run, and which are bound to equal another."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from dimred.engine import options
from dimred.engine.options import Chain, Classifier, Reducer
from dimred.errors import InputError
from dimred.settings import MAX_CANDIDATES, Count, Settings

EVERY_COUNT_UP_TO = 15
LADDER = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100)


class Candidate(NamedTuple):
    """One pipeline of the grid."""

    chain: Chain
    reducer: Reducer
    n_components: Count | None  # None where the reducer takes no count
    classifier: Classifier

    @property
    def tuned(self) -> dict[str, Any]:
        return self.chain.tuned | self.reducer.tuned | self.classifier.tuned

    @property
    def ignores_units(self) -> bool:
        """Whether it predicts the same under any last step that only shifts and divides."""
        if self.reducer.estimator is not None:
            return self.reducer.traits.unit_free
        return bool(self.classifier.shortcut and self.classifier.shortcut.standardises)


Positions = dict[Count | None, int]  # count -> the candidate's position in the grid


def auto_counts(features: int, rows: int, classes: int) -> tuple[int, ...]:
    most = min(features, rows - 1)
    if most <= EVERY_COUNT_UP_TO:
        return tuple(range(1, most + 1))
    return tuple(k for k in sorted({*LADDER, classes - 1, min(features, LADDER[-1])}) if k <= most)


def check_candidate_count(candidate_count: int) -> None:
    """Refuse a `candidate_count`, skipped ones included, above `MAX_CANDIDATES`."""
    if candidate_count > MAX_CANDIDATES:
        raise InputError(
            f"The study has {candidate_count:,} candidates or more, and the limit is {MAX_CANDIDATES:,}. "
            "Ask for fewer counts or values."
        )


class Grid:
    """The candidates of one run. `rows` is the size of its smallest training set."""

    def __init__(self, settings: Settings, rows: int, feature_names: Sequence[str], classes: int) -> None:
        features = len(feature_names)
        for option in {tuple(key.split(".")[:2]) for key in settings.tune}:  # before any is built
            check_candidate_count(
                prod(len(v) for k, v in settings.tune.items() if tuple(k.split(".")[:2]) == option)
            )
        self.notes: list[str] = []
        self.chains, self.reducers = options.chains(settings, feature_names), options.reducers(settings)
        self.classifiers = [
            each for each in options.classifiers(settings) if self._stays(each, settings, rows)
        ]
        self.auto = settings.n_components is None
        asked = settings.n_components or auto_counts(features, rows, classes)

        self.counts: dict[Reducer, list[Count | None]] = {}  # those that can run
        self.skipped: dict[Candidate, str] = {}
        for reducer in self.reducers:
            self._plan_counts(reducer, asked, rows, features, classes)
        runnable_count = len(self.chains) * len(self.classifiers) * sum(map(len, self.counts.values()))
        check_candidate_count(runnable_count + len(self.skipped))
        self.candidates = [
            Candidate(chain, reducer, count, classifier)
            for chain, reducer in product(self.chains, self.reducers)
            for count, classifier in product(self.counts[reducer], self.classifiers)
        ]
        self.index = {candidate: i for i, candidate in enumerate(self.candidates)}
        self.is_raw = np.array([not each.chain.steps for each in self.candidates], dtype=bool)

        # A candidate's twin is the first one that is bound to predict the same. Only twins are fitted.
        self.twins = np.array([self.index[self._twin(each)] for each in self.candidates], dtype=int)
        self.to_fit: dict[Chain, dict[Reducer, dict[Classifier, Positions]]] = {}
        for position in np.unique(self.twins).tolist():
            chain, reducer, count, classifier = self.candidates[position]
            by_classifier = self.to_fit.setdefault(chain, {}).setdefault(reducer, {})
            by_classifier.setdefault(classifier, {})[count] = position

    def _stays(self, classifier: Classifier, settings: Settings, rows: int) -> bool:
        limit = classifier.shortcut.row_limit if classifier.shortcut else None
        if not settings.default_classifiers or classifier.tuned or limit is None or rows <= limit:
            return True
        self.notes.append(
            f"The default grid leaves out {classifier.name}, whose time grows with the square of the rows, "
            f"above {limit:,} training rows. Add classifier={classifier.name} to run it anyway."
        )
        return False

    def _plan_counts(
        self, reducer: Reducer, asked: tuple[Count, ...], rows: int, features: int, classes: int
    ) -> None:
        if not reducer.count_parameter:
            self.counts[reducer] = [None]
            return
        limit: float
        if reducer.traits.limit:
            limit, why = reducer.traits.limit(rows, features, classes)
        else:  # a plug-in's limit shows only when it is fitted
            limit, why = features if self.auto else np.inf, ""
        self.counts[reducer] = [count for count in asked if count <= limit]
        if self.auto:  # which omits the counts above `limit`, and does not report them as skipped
            return
        excess_counts = [count for count in asked if count > limit]
        check_candidate_count(
            len(self.skipped) + len(self.chains) * len(excess_counts) * len(self.classifiers)
        )
        for chain, count, classifier in product(self.chains, excess_counts, self.classifiers):
            reason = f"The limit for {reducer.name} here is {limit} ({why})."
            self.skipped[Candidate(chain, reducer, count, classifier)] = reason

    def _twin(self, candidate: Candidate) -> Candidate:
        """Where what follows is free of units, chains that differ only in their last scaling are alike."""
        if not candidate.ignores_units:
            return candidate
        steps = candidate.chain.before_scaling
        first = next(chain for chain in self.chains if chain.before_scaling == steps)
        return candidate._replace(chain=first)

    @property
    def vectorised(self) -> bool:
        """Whether nearly all the time goes to NumPy calls, which let other threads run."""
        steps = [step.traits for chain in self.chains for step in chain.steps]
        return (
            all(step.affine or step.storable for step in steps)
            and all(each.estimator is None or each.traits.solves for each in self.reducers)
            and all(classifier.shortcut for classifier in self.classifiers)
        )

    @property
    def by_name(self) -> dict[str, Reducer]:
        """A reducer for each name: the first of its tuned variants."""
        named: dict[str, Reducer] = {}
        for reducer in self.reducers:
            named.setdefault(reducer.name, reducer)
        return named

    def of(self, reducer: str, count: int | None = None) -> np.ndarray:
        """The positions of a reducer's candidates; with `count`, of those with so many components."""
        return np.flatnonzero(
            [c.reducer.name == reducer and count in (None, c.n_components) for c in self.candidates]
        )
