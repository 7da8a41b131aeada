"""What evaluating one split yields: counts by class for every candidate, and predictions for a chosen few."""

import logging
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from dimred.errors import LimitError

log = logging.getLogger(__name__)


class Fault(NamedTuple):
    """Why a candidate has no score."""

    status: str  # skipped or failed
    reason: str


@dataclass(frozen=True)
class Kept:
    """One candidate's answers for a split's held-out rows."""

    predicted: np.ndarray  # (rows,)
    scores: np.ndarray | None  # (rows, classes)
    is_probability: bool


@dataclass
class Outcome:
    """Every array starts with an axis for the split's labellings; two also have one for its parts."""

    tallies: np.ndarray  # (labellings, parts, candidates, 3, classes), as `inference.metrics` takes them
    auc: np.ndarray  # (labellings, parts, candidates); NaN unless it is the metric and can be had
    widths: np.ndarray  # (labellings, candidates) components that the classifier saw; 0 where it did not run
    kept: dict[int, Kept] = field(default_factory=dict)
    faults: dict[int, Fault] = field(default_factory=dict)

    @classmethod
    def blank(cls, labellings: int, parts: int, candidates: int, classes: int) -> Self:
        return cls(
            np.zeros((labellings, parts, candidates, 3, classes), np.int32),
            np.full((labellings, parts, candidates), np.nan),
            np.zeros((labellings, candidates), np.int32),
        )

    def fail(self, candidates: list[int], error: Exception) -> None:
        if isinstance(error, LimitError):
            fault = Fault("skipped", str(error))
        else:
            log.debug("A candidate failed.", exc_info=error)
            fault = Fault("failed", f"{type(error).__name__}: {' '.join(str(error).split())[:300]}")
        self.faults.update(dict.fromkeys(candidates, fault))

    def holds(self, keep: dict[int, bool]) -> bool:
        """Whether it has the predictions that `Split.keep` asks for, of the candidates that ran."""
        return all(
            candidate in self.kept and (self.kept[candidate].scores is not None or not with_scores)
            for candidate, with_scores in keep.items()
            if self.widths[0, candidate]
        )

    def take(self, candidates: np.ndarray) -> Outcome:
        moves = list(enumerate(candidates.tolist()))
        return Outcome(
            self.tallies[:, :, candidates],
            self.auc[:, :, candidates],
            self.widths[:, candidates],
            {new: self.kept[old] for new, old in moves if old in self.kept},
            {new: self.faults[old] for new, old in moves if old in self.faults},
        )

    @staticmethod
    def join(outcomes: list[Outcome]) -> Outcome:
        """The candidates of several outcomes of one split, end to end."""
        starts = np.cumsum([0] + [each.widths.shape[1] for each in outcomes[:-1]]).tolist()
        placed = list(zip(starts, outcomes, strict=True))
        return Outcome(
            np.concatenate([each.tallies for each in outcomes], axis=2),
            np.concatenate([each.auc for each in outcomes], axis=2),
            np.concatenate([each.widths for each in outcomes], axis=1),
            {start + i: kept for start, each in placed for i, kept in each.kept.items()},
            {start + i: fault for start, each in placed for i, fault in each.faults.items()},
        )
