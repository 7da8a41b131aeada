"""The one definition of each metric. An average over classes covers those that the scored rows have.

Tallies are (..., 3, classes): the rows rightly predicted as, predicted as, and truly of each class.
"""

import numpy as np

COUNT_METRICS = ("accuracy", "balanced_accuracy", "f1_macro")  # those that tallies give


def tally(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """(sets, 3, classes) from several sets of predictions, (sets, rows), of the same rows."""
    slots = predicted + classes * np.arange(len(predicted))[:, None]  # a counter for each set and class
    size = len(predicted) * classes
    tallies = np.empty((len(predicted), 3, classes), np.int32)
    tallies[:, 0] = np.bincount(slots[predicted == truth], minlength=size).reshape(-1, classes)
    tallies[:, 1] = np.bincount(slots.ravel(), minlength=size).reshape(-1, classes)
    tallies[:, 2] = np.bincount(truth, minlength=classes)
    return tallies


def compute_placements(scores: np.ndarray, sorted_reference: np.ndarray) -> np.ndarray:
    """Return, for each of `scores`, the fraction of `sorted_reference` below it. Ties count half.

    The search is several times as fast on many rows if `scores` is sorted too.
    """
    below = sorted_reference.searchsorted(scores, "left")
    below_or_equal = sorted_reference.searchsorted(scores, "right")
    return (below + below_or_equal) / (2 * len(sorted_reference))


def compute_auc(is_positive: np.ndarray, scores: np.ndarray) -> float:
    """Return the AUC of `scores` (rows,): the mean placement of the positive rows among the others."""
    positives, negatives = scores[is_positive], scores[~is_positive]
    positives.sort()
    negatives.sort()
    return float(compute_placements(positives, negatives).sum()) / len(positives)


def macro_auc(truth: np.ndarray, scores: np.ndarray) -> float:
    """One class against the rest, averaged over the classes in `truth`. NaN if it has only one."""
    labels = np.flatnonzero(np.bincount(truth))
    if len(labels) < 2:
        return np.nan
    return sum(compute_auc(truth == label, scores[:, label]) for label in labels) / len(labels)


def compute_class_f1(tallies: np.ndarray) -> np.ndarray:
    """Return each class's F1, (..., classes): 2 hits / (predicted + true), or 0 if both counts are 0."""
    hits, predicted, support = np.moveaxis(tallies, -2, 0)
    return 2 * hits / np.maximum(predicted + support, 1)


def _average_over_tested_classes(values: np.ndarray, support: np.ndarray) -> np.ndarray:
    is_tested = support > 0
    return (values * is_tested).sum(axis=-1) / np.maximum(is_tested.sum(axis=-1), 1)


def score(tallies: np.ndarray, metric: str) -> np.ndarray:
    """As scikit-learn's metric of that name; for `f1_macro`, with the true classes as its `labels`."""
    hits, support = tallies[..., 0, :], tallies[..., 2, :]
    if metric == "accuracy":
        return hits.sum(axis=-1) / np.maximum(support.sum(axis=-1), 1)
    if metric == "balanced_accuracy":
        return _average_over_tested_classes(hits / np.maximum(support, 1), support)
    if metric == "f1_macro":
        return _average_over_tested_classes(compute_class_f1(tallies), support)
    raise ValueError(f"Tallies do not give the metric {metric}.")


def chance(support: np.ndarray, metric: str) -> float:
    """What ignoring the features can score: the commonest class, or for F1 a guess by frequency."""
    if metric == "roc_auc":
        return 0.5
    return float(support.max() / support.sum() if metric == "accuracy" else 1 / np.count_nonzero(support))


def _pseudo_values(tallies: np.ndarray, metric: str) -> np.ndarray:
    """A value per fold, whose mean is the pooled metric and whose spread is the jackknife's."""
    total = tallies.sum(axis=0)
    without = score(total - tallies, metric)
    return score(total, metric) + (len(tallies) - 1) * (without.mean(axis=0) - without)


def fold_scores(tallies: np.ndarray, metric: str, repeats: int = 1) -> np.ndarray:
    """(folds, ...) scores to average and compare.

    A fold that lacks a class would give the others its weight, so then the folds of each repeat are pooled.
    """
    support = tallies[..., 2, :].reshape(len(tallies), -1, tallies.shape[-1]).any(axis=1)
    if (support == support.any(axis=0)).all():
        return score(tallies, metric)
    return np.concatenate([_pseudo_values(repeat, metric) for repeat in np.split(tallies, repeats)])
