"""Scores of held-out predictions, each with every row's influence on it.

To first order a score's error is the sum of its rows' influences, so any interval follows from those.
Predictions are (repeats, rows). Each repeat is scored as a whole, and the repeats are averaged.
"""

from dataclasses import dataclass

import numpy as np

from dimred.inference.metrics import (
    compute_auc,
    compute_class_f1,
    compute_placements,
    macro_auc,
    score,
    tally,
)


@dataclass(frozen=True)
class Score:
    """A held-out score, and how it rests on the rows."""

    value: float
    contributions: np.ndarray  # (repeats, rows) what each row adds to its repeat's score, to first order
    weights: np.ndarray  # (rows,) each row's share of the score, summing to 1
    strata: np.ndarray  # (rows,) sets of rows, such as classes, whose sizes do not move the score

    @property
    def influence(self) -> np.ndarray:
        """Each row's mean contribution over the repeats, minus its stratum's mean."""
        means, sizes = self.contributions.mean(axis=0), np.maximum(np.bincount(self.strata), 1)
        return means - (np.bincount(self.strata, means) / sizes)[self.strata]

    def __sub__(self, other: Score) -> Score:
        contributions = self.contributions - other.contributions
        return Score(self.value - other.value, contributions, self.weights, self.strata)


def _equal_class_weights(y: np.ndarray) -> np.ndarray:
    sizes = np.bincount(y)
    return 1 / (sizes[y] * np.count_nonzero(sizes))


def share(hits: np.ndarray, among: np.ndarray) -> Score:
    """How often `hits` (repeats, rows) holds among the rows that are flagged in `among`."""
    weights = among / among.sum()
    return Score(float(hits[:, among].mean()), hits * weights, weights, among.astype(int))


def _compute_f1_contributions(y: np.ndarray, predicted: np.ndarray, tallies: np.ndarray) -> np.ndarray:
    """By the delta method: a class's F1 is 2 hits / (predicted + true), and each row adds to those counts."""
    _, predicted_counts, support = np.moveaxis(tallies, 1, 0)
    totals = np.maximum(predicted_counts + support, 1)
    costs = compute_class_f1(tallies) / totals  # of one more row in either count
    gains = 2 * (predicted == y) / totals[:, y]
    return (gains - costs[:, y] - np.take_along_axis(costs, predicted, axis=1)) / len(np.unique(y))


def _compute_auc_contributions(is_positive: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each row's placement among the other side, over the size of its own (DeLong et al. 1988)."""
    contributions = np.empty(scores.shape)
    for contribution, repeat in zip(contributions, scores, strict=True):
        order = repeat.argsort()
        positive_rows, negative_rows = order[is_positive[order]], order[~is_positive[order]]
        positives, negatives = repeat[positive_rows], repeat[negative_rows]
        contribution[positive_rows] = compute_placements(positives, negatives) / len(positives)
        contribution[negative_rows] = (1 - compute_placements(negatives, positives)) / len(negatives)
    return contributions


def class_auc(is_positive: np.ndarray, scores: np.ndarray) -> Score:
    """The AUC of one class against the rest, from that class's scores (repeats, rows)."""
    value = float(np.mean([compute_auc(is_positive, repeat) for repeat in scores]))
    sides = is_positive.astype(int)
    return Score(value, _compute_auc_contributions(is_positive, scores), _equal_class_weights(sides), sides)


def held_out_score(metric: str, y: np.ndarray, predicted: np.ndarray, scores: np.ndarray | None) -> Score:
    """The metric as `inference.metrics` defines it. Only `roc_auc` needs the class scores."""
    weights, strata = _equal_class_weights(y), y
    if metric == "roc_auc":
        assert scores is not None
        values = np.array([macro_auc(y, repeat) for repeat in scores])
        labels = np.unique(y)
        total = sum(_compute_auc_contributions(y == label, scores[..., label]) for label in labels)
        return Score(float(values.mean()), np.divide(total, len(labels)), weights, strata)

    tallies = tally(y, predicted, max(int(y.max()), int(predicted.max())) + 1)
    if metric == "accuracy":
        weights, strata = np.full(len(y), 1 / len(y)), np.zeros(len(y), int)
    if metric == "f1_macro":
        contributions = _compute_f1_contributions(y, predicted, tallies)
    else:
        contributions = (predicted == y) * weights
    return Score(float(score(tallies, metric).mean()), contributions, weights, strata)
