"""What a study will do, checked against every limit before anything is fitted."""

from dataclasses import dataclass, replace

import numpy as np

from dimred.data import Table
from dimred.data.limits import memory
from dimred.engine.evaluate import Work
from dimred.engine.grid import Grid
from dimred.engine.schemes import curve_sizes
from dimred.engine.splits import Folds
from dimred.errors import InputError, unknown
from dimred.methods.classifiers.labels import for_classes
from dimred.methods.preprocessing.chains import check_chain
from dimred.settings import Settings

MAX_HELD_OUT = 10_000_000  # rows x repeats
MAX_SHUFFLED = 1_000_000_000  # rows x permutations
BYTES_PER_RECORD = 150  # of a line in scores.csv or folds.csv while it is in memory


@dataclass(frozen=True)
class RunPlan:
    """One grid on one table."""

    table: Table
    settings: Settings
    folds: Folds
    work: Work
    train_sizes: list[int]

    @property
    def grid(self) -> Grid:
        return self.work.grid

    @property
    def selects(self) -> bool:
        """Whether any reducer has settings to choose from."""
        return len(self.grid.candidates) > len({each.reducer.name for each in self.grid.candidates})

    @property
    def notes(self) -> list[str]:
        return [*self.folds.notes, *self.grid.notes]

    def with_own_rows(self) -> RunPlan:
        """The same plan on a copy of the table, which its caller is then free to change."""
        X = self.table.X.copy()
        return replace(self, table=replace(self.table, X=X), work=replace(self.work, X=X))


@dataclass(frozen=True)
class Plan:
    """All the runs of a study."""

    runs: list[RunPlan]
    command: str  # that repeats it

    def __post_init__(self) -> None:
        if not any(run.grid.candidates for run in self.runs):
            raise nothing_can_run([reason for run in self.runs for reason in run.grid.skipped.values()])
        needed = sum(map(_bytes_of_results, self.runs))
        if needed > memory() / 2:
            raise InputError(
                f"The study's scores and predictions would take {needed / 1e9:.1f} GB, and the limit here is "
                f"{memory() / 2e9:.1f} GB, half the memory. Use fewer repeats, candidates or runs."
            )

    @property
    def tables(self) -> list[Table]:
        """Each table once, though several runs may share it."""
        return list({id(run.table): run.table for run in self.runs}.values())

    def table_number(self, run: RunPlan) -> int:
        return next(number for number, table in enumerate(self.tables) if table is run.table)


def nothing_can_run(reasons: list[str]) -> InputError:
    return InputError("\n".join(["No candidate of the grid can run.", *list(dict.fromkeys(reasons))[:3]]))


def plan_run(table: Table, settings: Settings) -> RunPlan:
    _check_rows(len(table.y), settings)
    if both := settings.tune.keys() & settings.swept.keys():
        raise InputError(
            f"{min(both)} is both tuned and swept. Tune it to have it chosen, or sweep it to compare."
        )
    labels = [str(label) for label in table.classes.tolist()]
    if settings.positive is not None and settings.positive not in labels:
        raise unknown("positive class", settings.positive, labels)
    folds = Folds(table, settings)
    if settings.metric == "roc_auc":
        _check_auc(folds)
    grid = Grid(settings, min(len(split.train) for split in folds.first), table.features, len(labels))
    for chain in grid.chains:
        check_chain(
            [(step.name, step.estimator) for step in chain.steps], table.features, table.named, table.X
        )
    for classifier in grid.classifiers:  # refuses a parameter that names a class which the table lacks
        for_classes(classifier.estimator, table.classes, np.arange(len(labels)), as_codes=True)
    gaps = np.flatnonzero(np.isnan(table.X.sum(axis=0))) if table.missing else None
    work = Work(table.X, table.y, table.groups, gaps, table.classes, grid, settings.metric == "roc_auc")
    return RunPlan(table, settings, folds, work, curve_sizes(folds))


def _check_rows(rows: int, settings: Settings) -> None:
    if settings.cv == "kfold" and rows * (settings.repeats or 1) > MAX_HELD_OUT:
        raise InputError(
            f"The limit of rows x repeats is {MAX_HELD_OUT:,}. "
            f"With {rows:,} rows, use repeats={max(1, MAX_HELD_OUT // rows)} or fewer."
        )
    if rows * settings.permutations > MAX_SHUFFLED:
        raise InputError(
            f"The limit of rows x permutations is {MAX_SHUFFLED:,}. "
            f"With {rows:,} rows, use permutations={MAX_SHUFFLED // rows} or fewer."
        )


def _check_auc(folds: Folds) -> None:
    """An AUC needs two classes among the rows that are scored together."""
    if len(np.unique(folds.table.y[folds.held_out])) < 2:
        raise InputError("The held-out rows are all of one class, so they have no AUC. Use another metric.")
    if folds.settings.permutations and not folds.have_two_classes:
        raise InputError(
            "A permutation test of the AUC needs folds that hold out two classes, and these hold out one.\n"
            "Use cv=kfold with fewer folds, or another metric."
        )


def _bytes_of_results(run: RunPlan) -> int:
    folds, classes = run.folds, len(run.table.classes)
    held_out = len(folds.held_out) * folds.repeats
    fold_scores = len(run.grid.candidates) * folds.folds * folds.repeats
    class_scores = held_out * len(run.grid.by_name) * classes if run.settings.verdict else 0
    return (held_out + fold_scores) * BYTES_PER_RECORD + 8 * (class_scores + 6 * classes * fold_scores)
