"""Nested designs: outer splits, each with inner folds of its own training rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from dimred.engine.splits import SELECTION_ROWS, Folds, Split
from dimred.errors import InputError

LABELLINGS_AT_ONCE = 25
FEWEST_SHARED_FOLDS = 4  # with fewer, leaving out two folds would leave too little to learn from
SCORED_ROWS = 1_000  # of a larger inner fold, so many are enough to rank the candidates,
SCORED_PER_CLASS = 30  # or as many as give its rarest class this number

InnerFold = tuple[str, int]  # an inner split's key, and the part of its held-out rows that counts


@dataclass(frozen=True)
class Scheme:
    """One repeat of a nested design."""

    outer: list[Split]
    inner: list[Split]
    inner_folds: list[list[InnerFold]]  # for each outer split, the folds that choose its setting


def shares_inner_folds(folds: Folds) -> bool:
    return folds.kind == "kfold" and folds.folds >= FEWEST_SHARED_FOLDS


def _separate(folds: Folds, outer: list[Split], stratified: bool = True) -> Scheme:
    """Each training set is split afresh."""
    inner = [folds.inner(split.key, split.train, stratified) for split in outer]
    return Scheme(
        outer,
        [split for splits in inner for split in splits],
        [[(split.key, 0) for split in splits] for splits in inner],
    )


def _enough_to_rank(folds: Folds, rows: np.ndarray) -> np.ndarray:
    rarest = int(np.unique(folds.table.y[rows], return_counts=True)[1].min())
    return folds.subset(rows, max(SCORED_ROWS, SCORED_PER_CLASS * len(rows) // rarest))


def _shared(folds: Folds, outer: list[Split], thinned: bool) -> Scheme:
    """The inner folds are the other outer folds, so one fit without folds i and j serves both.

    Its score on fold j helps to choose the setting for fold i, whose rows it has neither seen nor scored.
    With `thinned`, only some rows of large folds take part.
    """
    used = scored = [split.test for split in outer]
    if thinned:
        used = [folds.subset(rows, SELECTION_ROWS // (len(outer) - 1)) for rows in used]
        scored = [_enough_to_rank(folds, rows) for rows in used]
    always_trained = np.setdiff1d(outer[0].train, folds.held_out, assume_unique=True)
    inner: list[Split] = []
    inner_folds: list[list[InnerFold]] = [[] for _ in outer]
    for i, j in combinations(range(len(outer)), 2):
        others = [rows for fold, rows in enumerate(used) if fold not in (i, j)]
        split = Split(
            f"{outer[i].key} and {j}",
            np.sort(np.concatenate([*others, always_trained])),
            np.concatenate([scored[i], scored[j]]),
            inner=True,
            parts=(len(scored[i]), len(scored[j])),
        )
        inner.append(split)
        inner_folds[i].append((split.key, 1))
        inner_folds[j].append((split.key, 0))
    return Scheme(outer, inner, inner_folds)


def main_schemes(folds: Folds) -> Iterator[Scheme]:
    for outer in folds.by_repeat():
        yield _shared(folds, outer, thinned=True) if shares_inner_folds(folds) else _separate(folds, outer)


def outer_only(outer: list[Split]) -> Scheme:
    """For a grid with nothing to choose."""
    return Scheme(outer, [], [[] for _ in outer])


def curve_sizes(folds: Folds) -> list[int]:
    """`train_sizes` in rows, rising."""
    most, classes = min(len(split.train) for split in folds.first), len(folds.table.classes)
    sizes = set()
    for asked in folds.settings.train_sizes:
        size = asked if isinstance(asked, int) else round(asked * most)
        if not classes <= size <= most:
            raise InputError(
                f"train_sizes has {asked}, which is {size} rows. Sizes run from {classes} (a row a class) "
                f"to {most} (the training set), or are shares of the training set up to 1.0."
            )
        sizes.add(size)
    return sorted(sizes)


def curve_schemes(folds: Folds, size: int) -> Iterator[Scheme]:
    """The main design with every training set cut down to `size` rows."""
    for repeat, outer in enumerate(folds.by_repeat()):
        smaller = [
            Split(f"size {size} {split.key}", folds.subset(split.train, size, salt), split.test)
            for salt, split in enumerate(outer, repeat * folds.folds)
        ]
        yield _separate(folds, smaller)


def labellings(folds: Folds) -> Iterator[np.ndarray]:
    """The true labels, then shuffles that are just as likely if labels mean nothing.

    Labels stay within their outer fold, which keeps the folds stratified. Where every group has
    one label, whole groups trade labels; otherwise labels are shuffled within each group.
    """
    y, groups = folds.table.y, folds.table.groups
    blocks = np.zeros(len(y), int)
    for number, split in enumerate(folds.first, 1):
        blocks[split.test] = 1 if folds.kind == "loo" else number
    first = member = np.arange(len(y))
    if groups is not None:
        _, leader, group = np.unique(groups, return_index=True, return_inverse=True)
        if np.array_equal(y, y[leader][group]):
            first, member = leader, group
        else:
            blocks = group
    labels, blocks = y[first].astype(np.min_scalar_type(y.max())), blocks[first]
    rng, home = np.random.default_rng(folds.settings.seed), np.argsort(blocks, kind="stable")
    yield labels[member]
    shuffled = labels.copy()
    for _ in range(folds.settings.permutations):
        shuffled[home] = labels[np.lexsort((rng.random(len(labels)), blocks))]
        yield shuffled[member]


def permutation_schemes(folds: Folds) -> Iterator[Scheme]:
    """The first repeat under batches of labellings. Inner folds ignore labels, so that all share them."""
    if shares_inner_folds(folds):
        scheme = _shared(folds, folds.first, thinned=False)  # thinning goes by the true labels
    else:
        scheme = _separate(folds, folds.first, stratified=False)
    shuffles, total = labellings(folds), 1 + folds.settings.permutations
    for start in range(0, total, LABELLINGS_AT_ONCE):
        batch = np.stack([next(shuffles) for _ in range(min(LABELLINGS_AT_ONCE, total - start))])
        prefix = f"labels {start}+{len(batch)} "
        yield Scheme(
            [replace(split, key=prefix + split.key, labellings=batch) for split in scheme.outer],
            [replace(split, key=prefix + split.key, labellings=batch) for split in scheme.inner],
            [[(prefix + key, part) for key, part in each] for each in scheme.inner_folds],
        )
