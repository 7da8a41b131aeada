"""Every split of the rows. All candidates share them, and no outer split ever divides a group."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from dimred.data import Table
from dimred.errors import InputError
from dimred.phrases import joined
from dimred.settings import Settings

MAX_LOO = 2_500
SELECTION_ROWS = 50_000  # inner folds use at most this many of the training rows

Pair = tuple[np.ndarray, np.ndarray]  # training and held-out rows


@dataclass(frozen=True)
class Split:
    """Rows to fit on and rows to score, and what the engine is to keep of the result."""

    key: str  # unique within a table and its split settings
    train: np.ndarray
    test: np.ndarray
    inner: bool = False  # it only ranks candidates, so a solver may stop early
    parts: tuple[int, ...] = ()  # the sizes of runs of held-out rows that are scored apart
    labellings: np.ndarray | None = field(default=None, repr=False)  # (L, all rows), in place of the labels
    keep: dict[int, bool] = field(default_factory=dict)  # candidates whose predictions stay -> scores too?


def auto_repeats(rows: int, features: int, classes: int) -> int:
    """Repeats average away the luck of the split, which matters most where they are cheapest."""
    work = rows * features * classes
    if rows <= 1_000 and work <= 1_000_000:
        return 10
    if work <= 500_000:
        return 3
    return 2 if work <= 2_000_000 else 1


class Folds:
    """The outer splits, made a repeat at a time, and the means to split any training set again."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.settings = table, settings
        self.notes: list[str] = []
        self.kind = "test_data" if table.n_test else settings.cv
        self.repeats = 1
        if self.kind == "kfold":
            self.repeats = settings.repeats or auto_repeats(
                len(table.y), len(table.features), len(table.classes)
            )
        rows = np.arange(len(table.y) - table.n_test)
        self._always_trained = rows[:0] if table.n_test else self._untestable(rows)
        self._dealt = np.setdiff1d(rows, self._always_trained, assume_unique=True)

        self.first = self._splits(0, next(self._pairs()))
        self.folds = len(self.first)
        self.held_out = np.sort(np.concatenate([split.test for split in self.first]))  # in every repeat
        self.final = self.first[0].train if self.single else rows  # what the recommendation may learn from
        self._note_small_classes()

    @property
    def single(self) -> bool:
        return self.kind in ("holdout", "test_data")

    @property
    def unit(self) -> str:
        return "row" if self.table.groups is None else "group"

    @property
    def have_two_classes(self) -> bool:
        """Whether any fold holds out more than one class, as its own AUC needs."""
        return any(len(np.unique(self.table.y[split.test])) > 1 for split in self.first)

    def by_repeat(self) -> Iterator[list[Split]]:
        """The outer splits of each repeat, made only when it is reached."""
        yield self.first
        if self.repeats > 1:
            later = enumerate(self._pairs())
            next(later)
            yield from (self._splits(repeat, pairs) for repeat, pairs in later)

    def _splits(self, repeat: int, pairs: list[Pair]) -> list[Split]:
        return [
            Split(f"repeat {repeat} fold {fold}", np.concatenate([train, self._always_trained]), test)
            for fold, (train, test) in enumerate(pairs)
        ]

    def _pairs(self) -> Iterator[list[Pair]]:
        rows = self._dealt
        if self.kind == "kfold":
            yield from self._kfold(rows, *self._units(rows), self.repeats)
        elif self.kind == "loo":
            yield self._leave_one_out(rows)
        elif self.kind == "holdout":
            yield [self._holdout(rows)]
        else:
            yield [(rows, np.arange(len(rows), len(self.table.y)))]

    def _units(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's unit (its group, or itself), and each unit's stratum: its rarest class."""
        y = self.table.y[rows]
        if self.table.groups is None:
            return np.arange(len(rows)), y
        member = np.unique(self.table.groups[rows], return_inverse=True)[1]
        order = np.lexsort((y, np.bincount(y)[y], member))
        return member, y[order][np.unique(member[order], return_index=True)[1]]

    def _untestable(self, rows: np.ndarray) -> np.ndarray:
        """The rows of any unit that holds a whole class, which cannot be both learned and tested."""
        member, y, classes = self._units(rows)[0], self.table.y[rows], self.table.classes
        some_unit = np.zeros(len(classes), int)
        some_unit[y] = member
        in_several_units = np.bincount(y, member != some_unit[y], len(classes)) > 0
        lone = np.isin(member, member[~in_several_units[y]])
        testable = np.unique(y[~lone])
        if len(testable) < 2:
            raise InputError(
                f"Testing needs two classes that each have two {self.unit}s or more; this table has not."
            )
        if lone.any():
            names = joined(np.setdiff1d(classes, classes[testable]), 5)
            self.notes.append(
                f"A class with a single {self.unit} cannot be both learned and tested ({names}). "
                f"Those {self.unit}s stay in every training set, and the scores cover the other classes."
            )
        return rows[lone]

    def _kfold(
        self, rows: np.ndarray, member: np.ndarray, strata: np.ndarray, repeats: int, stratified: bool = True
    ) -> Iterator[list[Pair]]:
        """The splits of scikit-learn's RepeatedStratifiedKFold, which is these splitters on one generator."""
        folds, largest = min(self.settings.folds, len(strata)), int(np.bincount(strata).max())
        generator = np.random.RandomState(self.settings.seed)
        for _ in range(repeats if len(strata) > 1 else 0):
            if stratified and largest >= 2:
                splitter = StratifiedKFold(min(folds, largest), shuffle=True, random_state=generator)
            else:
                splitter = KFold(folds, shuffle=True, random_state=generator)
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # small classes get a note
                masks = [np.isin(member, held, kind="table") for _, held in splitter.split(strata, strata)]
            yield [(rows[~held], rows[held]) for held in masks]

    def _leave_one_out(self, rows: np.ndarray) -> list[Pair]:
        """Under `balance`, one unit of every other class sits out too.

        Otherwise the held-out class is always short in training, and noise reads below chance.
        """
        member, strata = self._units(rows)
        if len(strata) > MAX_LOO:
            raise InputError(
                f"cv=loo takes at most {MAX_LOO:,} {self.unit}s, not {len(strata):,}. Use cv=kfold."
            )
        by_class = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
        thinned = [units for units in by_class if self.settings.balance and len(units) > 1]
        rng, pairs = np.random.default_rng(self.settings.seed), []
        for unit, stratum in enumerate(strata):
            resting = [int(rng.choice(units)) for units in thinned if strata[units[0]] != stratum]
            pairs.append((rows[~np.isin(member, [unit, *resting])], rows[member == unit]))
        return pairs

    def _holdout(self, rows: np.ndarray) -> Pair:
        member, strata = self._units(rows)
        size, grouped = self.settings.test_size, self.table.groups is not None
        stratify = None if 1 in np.bincount(strata) else strata  # only groups of mixed classes can be alone
        try:
            units = train_test_split(
                np.arange(len(strata)), test_size=size, stratify=stratify, random_state=self.settings.seed
            )
        except ValueError as error:
            raise InputError(f"test_size={size} cannot split this table: {error}") from error
        train, test = (rows[np.isin(member, part) if grouped else part] for part in units)
        return train, test

    def _note_small_classes(self) -> None:
        if self.settings.metric == "roc_auc" and not self.have_two_classes:
            self.notes.append("No fold has an AUC of its own, so the grid's tables show balanced accuracy.")
        if self.table.groups is not None and len(np.unique(self.table.groups[self.first[0].train])) == 1:
            self.notes.append(
                "Each fit learns from a single group, so its setting is chosen on that group's rows."
            )
        if self.kind == "loo":
            return
        if self.kind == "kfold" and self.folds < self.settings.folds:
            self.notes.append(
                f"There are {self.folds} folds, as no class has {self.settings.folds} {self.unit}s."
            )
        classes = self.table.classes
        seen = np.array([np.bincount(self.table.y[s.test], minlength=len(classes)) > 0 for s in self.first])
        if self.single and not seen.all():
            names = joined(classes[~seen[0]], 5)
            self.notes.append(f"No held-out row is of class {names}, so the scores cover the other classes.")
        elif (patchy := seen.any(axis=0) & ~seen.all(axis=0)).any():
            self.notes.append(
                f"Some folds hold out no row of class {joined(classes[patchy], 5)}, so scores are "
                "pooled over each repeat's folds. An average would give those classes less weight."
            )

    def subset(self, rows: np.ndarray, size: int, salt: int = 0) -> np.ndarray:
        """About `size` rows, in whole groups and in proportion to the classes. Smaller sets are nested."""
        if size >= len(rows):
            return rows
        member, strata = self._units(rows)
        order = np.random.default_rng([self.settings.seed, salt]).permutation(len(strata))
        order = order[np.argsort(strata[order], kind="stable")]
        turn = np.arange(len(order)) - np.searchsorted(strata[order], strata[order])
        order = order[np.argsort(turn / np.bincount(strata)[strata[order]], kind="stable")]
        taken = np.searchsorted(np.cumsum(np.bincount(member)[order]), size) + 1
        return rows[np.isin(member, order[: max(taken, len(np.unique(strata)))])]

    def inner(self, key: str, rows: np.ndarray, stratified: bool = True) -> list[Split]:
        """Folds for choosing a setting from these rows alone. A lone group can only be split by rows."""
        if stratified:
            rows = self.subset(rows, SELECTION_ROWS)
        units = self._units(rows)
        if len(units[1]) == 1:
            units = np.arange(len(rows)), self.table.y[rows]
        pairs = next(self._kfold(rows, *units, 1, stratified), [])
        return [Split(f"{key} inner {fold}", *pair, inner=True) for fold, pair in enumerate(pairs)]
