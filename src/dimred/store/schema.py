"""A finished study, as typed records. docs/format.md describes every file and field."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from dimred.data import Recipe
from dimred.inference.verdict import Verdict
from dimred.records import Record
from dimred.store.details import Details, HeldOut, TableSamples
from dimred.store.models import Model, TrainingRows

FORMAT_VERSION = 2


@dataclass(frozen=True)
class TableSummary(Record):
    """A table as it was studied, and every decision that was made in reading it."""

    name: str
    rows: int
    test_rows: int
    target: str | None
    classes: dict[str, int]  # label -> rows
    groups: int | None
    missing: int
    excluded: dict[str, str]  # column -> why it is left out
    notes: list[str]
    hash: str
    named: bool
    features: list[str]
    columns: list[str]
    recipe: Recipe  # how new rows are read
    group_column: str | None = None
    batch_column: str | None = None
    set_aside: int = 0  # samples that `exclude` left out


@dataclass(frozen=True)
class Design(Record):
    """How a run's rows were split."""

    kind: str  # kfold, holdout, loo or test_data
    folds: int
    repeats: int
    n_train: int
    n_test: int
    inner_folds: int  # 0 where there was nothing to choose
    selection_rows: int | None  # set where the inner folds used only so many of the training rows
    counts: dict[str, list[int | float | None]]  # reducer -> the counts that were tried
    selection: str = "best"  # or "one_standard_error", the rule of format version 1
    shared_inner_folds: bool = False  # the inner folds were the other outer folds


@dataclass(frozen=True)
class Run(Record):
    """One grid on one table."""

    data: str
    table: int  # its position in `Findings.data`
    swept: dict[str, Any]
    design: Design
    notes: list[str]
    settings: dict[str, Any]  # under the keys that users write
    descriptions: dict[str, str] = field(default_factory=dict)  # "scaler.snv" -> the step in a paper's words
    candidate_count: int | None = None  # its rows in summary.csv. dimred 0.1 and 0.2 did not store it


@dataclass(frozen=True)
class Geometry(Record):
    """The axes of one linear reducer under one scaler, fitted on all the rows that may be learned from."""

    data: str
    run: int
    scaler: str
    reducer: str
    family: str | None
    axes: int
    eigenvalues: list[float] | None
    explained_ratio: list[float] | None
    orthonormality_error: float
    orthonormal: bool | None  # None for a single axis
    smallest_angle_deg: float | None
    gram: list[list[float]]
    separation: list[float]
    score_correlation: float | None = None  # PCA's
    sklearn_difference: float | None = None
    within_error: float | None = None  # LDA's
    shrinkage: float | None = None
    singular: bool | None = None


@dataclass(frozen=True)
class Ranks(Record):
    """Reducers ranked across data sets. Rank 1 is best."""

    swept: dict[str, Any]
    by_data: dict[str, dict[str, float]]
    mean: dict[str, float]
    friedman_p: float | None


@dataclass(frozen=True)
class Findings(Record):
    """What study.json holds: findings, settings and provenance."""

    format_version: int
    created: str
    command: str
    fingerprint: str
    versions: dict[str, str]
    settings: dict[str, Any]  # of the first run
    verdict: list[Verdict]
    ranks: list[Ranks]
    data: list[TableSummary]
    runs: list[Run]
    geometry: list[Geometry]
    code_fingerprint: str = ""  # of the packages that compute, and of any plug-in


@dataclass(frozen=True)
class Results:
    """A whole study. `samples` and `held_out` are empty in one that was stored in format version 1."""

    findings: Findings
    scores: pd.DataFrame
    summary: pd.DataFrame
    folds: pd.DataFrame
    samples: list[TableSamples]  # for each table
    held_out: list[HeldOut]  # for each run with a verdict
    details: list[Details]  # for the first run on each table
    models: list[Model]
    training_rows: dict[int, TrainingRows]  # by position in `models`, for those that need them
    config: str = ""  # YAML from which the study reruns

    @property
    def notes(self) -> list[str]:
        """What was decided about the data and the design."""
        lists = [table.notes for table in self.findings.data] + [run.notes for run in self.findings.runs]
        return list(dict.fromkeys(note for notes in lists for note in notes))

    def table_of(self, run: int) -> TableSummary:
        return self.findings.data[self.findings.runs[run].table]

    def samples_of(self, run: int) -> TableSamples | None:
        return self.samples[self.findings.runs[run].table] if self.samples else None

    def verdict_of(self, run: int) -> Verdict | None:
        return next((each for each in self.findings.verdict if each.run == run), None)

    def held_out_of(self, run: int) -> HeldOut | None:
        return next((each for each in self.held_out if each.run == run), None)

    def details_of(self, run: int) -> Details | None:
        return next((each for each in self.details if each.run == run), None)

    def rows_of(self, frame: pd.DataFrame, run: int) -> pd.DataFrame:
        """One run's part of `scores`, `summary` or `folds`."""
        if "run" in frame:
            return frame[frame["run"] == run]
        return frame[frame["data"] == self.findings.runs[run].data]

    def favourite(self, run: int) -> str | None:
        """The reducer whose pipeline is used by default."""
        names = [model.setting.reducer for model in self.models if model.run == run]
        summary = self.rows_of(self.summary, run)
        return best_reducer(names, self.findings.runs[run].settings, self.verdict_of(run), summary)


def grid_metric(settings: dict[str, Any], summary: pd.DataFrame) -> str:
    """The metric of a run's grid: its own, unless that is the AUC and no fold held out two classes."""
    return settings["metric"] if summary[settings["metric"]].notna().any() else "balanced_accuracy"


def best_reducer(
    names: list[str], settings: dict[str, Any], verdict: Verdict | None, summary: pd.DataFrame
) -> str | None:
    """The best by nested score, or failing that by the grid's.

    No reduction is the baseline, and is the best only when it is alone.
    """
    reducing = [name for name in names if settings["reducer"][name] not in (None, {})]
    names = reducing or names
    if verdict:
        scores, chosen = verdict.estimates, verdict.contestants.get(verdict.choice or "")
    else:
        scores, chosen = summary.groupby("reducer")[grid_metric(settings, summary)].max().to_dict(), None
    return max(names, key=lambda name: (round(scores.get(name, 0), 12), name == chosen), default=None)
