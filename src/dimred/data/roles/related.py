"""Evidence that rows are related although no column is named as their subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dimred.data.raw import factorize, whole_columns
from dimred.data.roles.identifiers import OUTER_COLUMNS

MANY_REPLICATES = 12  # rows of one subject
_MOST_ROWS = 3000  # that a test of likeness looks at
_MOST_COLUMNS = 100
_SHUFFLES = 30


@dataclass(frozen=True)
class Evidence:
    """The training rows, against which a way of grouping them is judged. Groups are codes from 0."""

    X: np.ndarray
    y: np.ndarray

    @cached_property
    def n_classes(self) -> int:
        return len(np.unique(self.y))

    def part(self, rows: np.ndarray) -> Evidence:
        return Evidence(self.X[:, :: self.X.shape[1] // _MOST_COLUMNS + 1][rows], self.y[rows])

    def is_finer(self, groups: np.ndarray) -> bool:
        """Whether many rows share a group, and there are more such groups than classes."""
        sizes = np.bincount(groups)
        shared = sizes[sizes > 1]
        return len(shared) > self.n_classes and int(shared.sum()) >= len(groups) / 4

    def is_nested(self, groups: np.ndarray) -> bool:
        """Whether the groups are finer than the classes, and nearly all lie within one class."""
        if not self.is_finer(groups):
            return False
        n_groups, n_cells = len(np.unique(groups)), len(np.unique(self.cells(groups)))
        return n_cells - n_groups <= 0.1 * int(np.count_nonzero(np.bincount(groups) > 1))

    def cells(self, groups: np.ndarray) -> np.ndarray:
        """Each group, divided by class."""
        return np.unique(groups * (self.y.max() + 1) + self.y, return_inverse=True)[1]

    def are_alike(self, groups: np.ndarray) -> bool:
        """Whether rows of one group are clearly more alike than other rows of their class.

        The spread between the groups' mean ranks is compared with what shuffling within classes gives.
        """
        rows = np.argsort(groups, kind="stable")[:_MOST_ROWS]
        columns = np.arange(0, self.X.shape[1], self.X.shape[1] // _MOST_COLUMNS + 1)
        groups, y = np.unique(groups[rows], return_inverse=True)[1], self.y[rows]
        sizes = np.bincount(groups)
        ranks = _ranks_within(self.X[np.ix_(rows, columns)], y)
        starts = np.cumsum(sizes) - sizes

        def between(order: np.ndarray) -> float:
            return float((np.add.reduceat(ranks[order], starts) ** 2 / sizes[:, None]).sum())

        rng, by_class, order = np.random.default_rng(0), np.argsort(y, kind="stable"), np.arange(len(y))
        observed, shuffled = between(order), []
        for _ in range(_SHUFFLES):
            order[by_class] = np.lexsort((rng.random(len(y)), y))
            shuffled.append(between(order))
        return bool(observed > 1.05 * np.mean(shuffled) + 4 * np.std(shuffled) + 1e-9)


def _ranks_within(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each value's rank in its class and column, from -1/2 to 1/2. Ties share a rank, and a gap gets 0."""
    ranks = np.zeros(X.shape)
    for j, column in enumerate(X.T):
        known = ~np.isnan(column)
        distinct, values = np.unique(column[known], return_inverse=True)
        classes = y[known]
        sizes = np.bincount(classes)
        keys = classes * len(distinct) + values
        ordered = np.sort(keys)
        middle = (np.searchsorted(ordered, keys) + np.searchsorted(ordered, keys, "right")) / 2
        ranks[known, j] = (middle - (np.cumsum(sizes) - sizes)[classes]) / sizes[classes] - 0.5
    return ranks


@dataclass(frozen=True)
class Stems:
    """A pattern that cuts the sample names down to what related samples share."""

    pattern: str
    examples: list[str]  # names with one stem
    stem: str


def shared_stems(names: np.ndarray, evidence: Evidence, trust_names: bool) -> Stems | None:
    """The first way to shorten the names that leaves stems finer than the classes.

    With `trust_names`, a usual numbering of replicates is enough. Otherwise the rows must be alike too.
    """
    if len(names) > _MOST_ROWS:  # neighbours in the alphabet, so that replicates stay together
        probe = np.sort(names[:: len(names) // _MOST_ROWS])
        rows = np.flatnonzero(names <= probe[len(probe) * _MOST_ROWS // len(names)])[: 2 * _MOST_ROWS]
        names, evidence = names[rows], evidence.part(rows)
    once = np.sort(np.unique(names, return_index=True)[1])  # rows with one name are together already
    names, evidence = names[once], evidence.part(once)
    words = names.tolist()
    for pattern, is_usual in _stem_patterns(words):
        regex = re.compile(pattern)
        cut = [match[1] if (match := regex.search(word)) else "" for word in words]
        stems, groups = factorize(np.array(cut, object))
        if "" in stems or not evidence.is_finer(groups):
            continue
        if (trust_names and is_usual and evidence.is_nested(groups)) or evidence.are_alike(groups):
            largest = int(np.argmax(np.bincount(groups)))
            return Stems(pattern, list(dict.fromkeys(names[groups == largest].tolist()))[:3], stems[largest])
    return None


def _stem_patterns(names: list[str]) -> Iterator[tuple[str, bool]]:
    """Patterns that match any of these names, and whether each is a usual way to number replicates."""
    separators = [
        sep for sep in ("_", "-", "[.]", " ") if 2 * sum(sep.strip("[]") in n for n in names) > len(names)
    ]
    for n_parts in range(1, 5):
        for sep in separators:
            ending = ".*".join([sep] * n_parts)
            in_all = all(name.count(sep.strip("[]")) >= n_parts for name in names)
            yield (f"(.*){ending}" if in_all else f"(.*(?={ending})|.*)"), True
    if 2 * sum(bool(re.search("[0-9][A-Za-z]", name)) for name in names) > len(names) or not separators:
        yield "(.*[0-9](?=[A-Za-z])|.*)", all(len(name) < 20 for name in names)  # S12a, M3rep2
    yield "(.*[^0-9]|.*)", False  # A1, A2
    for sep in separators:
        yield f"{sep}(.*)", False  # rep1_S12


def numbered_subjects(evidence: Evidence, columns: np.ndarray) -> Iterator[int]:
    """The features among `columns` whose whole numbers are laid out as the numbers of subjects are."""
    X, y = evidence.X[:20_000], evidence.y[:20_000]
    columns = _ends(columns, OUTER_COLUMNS)
    for j in _ends(columns[whole_columns(X[:200, columns])], 10).tolist():
        known = ~np.isnan(X[:, j])
        own = Evidence(X, y) if known.all() else Evidence(X[known], y[known])
        if known.mean() >= 0.9 and _numbers_subjects(own, j):
            yield j


def _ends(columns: np.ndarray, n: int) -> np.ndarray:
    """An id stands before or after the measurements, not among them."""
    return np.union1d(columns[:n], columns[-n:])


def _numbers_subjects(evidence: Evidence, j: int) -> bool:
    numbers, y = evidence.X[:, j], evidence.y
    distinct, groups, sizes = np.unique(numbers, return_inverse=True, return_counts=True)
    if len(numbers) - len(distinct) < 6 or len(distinct) < 3 or sizes.max() > len(numbers) / 3:
        return False
    cells = evidence.cells(groups)
    if evidence.is_nested(groups):
        n_runs = np.count_nonzero(np.diff(cells)) + 1
        in_runs = n_runs == cells.max() + 1 <= 0.7 * len(numbers)
        # Counts thin out towards their extremes, whereas each subject has about as many rows.
        is_full = len(distinct) == np.ptp(distinct) + 1 >= 12 and sizes.min() >= max(2, sizes.max() / 3)
        if in_runs or is_full or sizes.min() == sizes.max():
            return True
    return float(np.bincount(cells).mean()) <= MANY_REPLICATES and _only_equals_are_alike(evidence.X, y, j)


def _only_equals_are_alike(X: np.ndarray, y: np.ndarray, j: int) -> bool:
    """Whether rows with the same number in column `j` are much closer than rows with the next number.

    That tells an id from a measurement, whose neighbouring values go with similar rows too.
    """
    rows = np.lexsort((X[:, j], y))[:_MOST_ROWS]
    columns = np.arange(0, X.shape[1], X.shape[1] // _MOST_COLUMNS + 1)
    ranks = _ranks_within(X[np.ix_(rows, columns[columns != j])], y[rows])
    distances = np.abs(np.diff(ranks, axis=0)).sum(axis=1)
    same_class, same_number = np.diff(y[rows]) == 0, np.diff(X[rows, j]) == 0
    equal, adjacent = distances[same_class & same_number], distances[same_class & ~same_number]
    if min(len(equal), len(adjacent)) < 6:
        return False
    error = np.sqrt(equal.var(ddof=1) / len(equal) + adjacent.var(ddof=1) / len(adjacent))
    return bool(equal.mean() < min(0.75 * adjacent.mean(), adjacent.mean() - 4.5 * error))


def twins(X: np.ndarray, y: np.ndarray, first_copies: np.ndarray) -> bool:
    """Whether more rows are identical than coarse values explain. `first_copies` is each row's first copy."""
    sizes = np.bincount(first_copies)
    sizes = sizes[sizes > 0]
    if len(sizes) < max(10, len(X) / 50):  # the features take only a few combinations of values
        return False
    if np.gcd.reduce(sizes) > 1:  # the whole table was pasted again
        return True
    expected = _pairs_by_chance(X) + sum(_pairs_by_chance(X, np.flatnonzero(y == k)) for k in np.unique(y))
    # Correlated features agree more often than independent ones would, hence the wide margin.
    return bool(_pairs(sizes) > 10 * expected + 2 * min(100 * expected, 1))


def _pairs(sizes: np.ndarray) -> float:
    return float((sizes * (sizes - 1.0)).sum() / 2)


def _pairs_by_chance(X: np.ndarray, rows: np.ndarray | None = None) -> float:
    """How many pairs of these rows would be identical if their features were independent."""
    rows = np.arange(len(X)) if rows is None else rows
    probe = rows[:: len(rows) // _MOST_ROWS + 1]
    expected, possible = _pairs(np.array([len(rows)])), _pairs(np.array([len(probe)]))
    for j in range(X.shape[1]):
        if expected < 1e-6:
            break
        expected *= max(_pairs(np.unique(X[probe, j], return_counts=True)[1]), 1) / possible
    return expected
