"""Rows that sum up other rows. A Mean row is one whose values are the mean, whatever it is called."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator

import numpy as np

from dimred.data.raw import MISSING, RawTable

_WORD = re.compile(
    r"(?<![^\W_])((grand|sub)?totals?|sum|mean|average|avg|median|st?d|stdev|stddev|sem?|rsd|cv|var(iance)?"
    r"|min(imum)?|max(imum)?|count|합계|소계|평균|총계|표준편차)(?![^\W_])",
    re.IGNORECASE,
)
_SEARCHED = 20_000  # rows. In a longer table, only the last are looked at
_LAST = 8  # rows at the end, which are checked whatever they are called
_COLUMNS = 30  # that are compared
_FLUKE = 1e-5  # the chance that a sample's values come as close, below which no name is needed


def summary_rows(raw: RawTable) -> dict[int, str]:
    """Each such row, with the words that it is known by."""
    n = len(raw.values)
    numeric = np.flatnonzero(~np.isnan(raw.values[:20]).all(axis=0))
    columns = numeric[:: len(numeric) // _COLUMNS + 1]
    text = [cells for j, cells in list(raw.text.items())[:20] if np.isnan(raw.values[-50:, j]).any()]
    if not len(columns) or not text:
        return {}
    called, unusual = _suspects(text, n)
    found: dict[int, str] = {}
    is_sample = np.ones(n, bool)
    for row in sorted(called.keys() | unusual):
        values = raw.values[row, columns]
        others = is_sample.copy()
        others[[row, *(later for later in called if later > row)]] = False
        populations = (raw.values[np.ix_(rows, columns)] for rows in _populations(row, others, text))
        if any(_sums_up(values, block, row in called) for block in populations if len(block) > 1):
            found[row] = called.get(row) or next((cells[row] for cells in text if cells[row]), "")
            is_sample[row] = False
    # A last row whose class would be "Total" is no sample, even if its figures are out of date.
    for row in range(n - 1, 0, -1):
        if row not in found and not any(_is_odd_class(cells, row) for cells in text):
            break
        found.setdefault(row, called.get(row, ""))
    return dict(sorted(found.items()))


def summary_features(raw: RawTable) -> int:
    """With samples in columns, how many of the file's last rows are totals or means of the rows above."""
    stop = width = len(raw.names)
    while stop > 3 and _WORD.fullmatch(raw.names[stop - 1].rstrip(":")):
        stop -= 1
    above = [j for j in range(stop) if j not in raw.declared] if stop < width else []
    while width > stop and _sums_up(raw.values[:_COLUMNS, width - 1], raw.values[:_COLUMNS, above].T, True):
        width -= 1
    return len(raw.names) - width


def _suspects(text: list[np.ndarray], n: int) -> tuple[dict[int, str], set[int]]:
    """The rows called as summaries are, and others whose words or place set them apart."""
    if n > _SEARCHED:
        last = {row: cells[row] for row in range(n - _LAST, n) for cells in text if _WORD.search(cells[row])}
        return last, set()
    called: dict[int, str] = {}
    unusual = set(range(max(n - _LAST, 1), n))
    for cells in text:
        times = Counter(cells)
        # A class may be called "average", but then it has many rows, next to one another or not.
        words = {cell for cell, k in times.items() if _WORD.search(cell) and k <= max(n / 4, 2)}
        rows = [row for row, cell in enumerate(cells) if cell in words]
        called |= {row: cells[row] for row in rows if times[cells[row]] <= 50 and len(rows) <= 400}
        if 2 * len(times) > n:  # among names that come once, "Mittelwert" comes after each class
            repeated = [row for row, cell in enumerate(cells) if times[cell] > 1]
            unusual.update(repeated if len(repeated) <= 60 else ())
    return called, unusual


def _populations(row: int, others: np.ndarray, text: list[np.ndarray]) -> Iterator[np.ndarray]:
    """The sets of rows that `row` might sum up."""
    above = np.flatnonzero(others[:row])
    yield above
    if len(above):
        gaps = np.flatnonzero(np.diff(above) > 1)
        if len(gaps):
            yield above[gaps[-1] + 1 :]  # since the last summary
    if others[row:].any():
        yield np.flatnonzero(others)
    if len(others) > _SEARCHED:
        return
    own = {cells[row] for cells in text} - MISSING
    own |= {_WORD.sub("", cell).strip(" _:()") for cell in own}  # "Mean fen" sums up the class "fen"
    for cells in text:
        for value in own - MISSING:
            yield np.flatnonzero(others & (cells == value))


def _sums_up(values: np.ndarray, block: np.ndarray, is_called_so: bool) -> bool:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # an empty or infinite column
        n, mean, spread = np.isfinite(block).sum(axis=0), np.nanmean(block, 0), np.nanstd(block, 0, ddof=1)
        used = np.isfinite(values) & (spread > 0)
        if not used.any():
            return False
        rounding = 0.501 * _last_place(values[used]) + 1e-9 * np.abs(values)

        def equal(statistic: np.ndarray) -> np.ndarray:
            return (np.abs(values - statistic) <= rounding)[used]

        usual = [equal(mean), equal(mean * n), equal(spread), equal(np.nanstd(block, 0))]
        chance = np.prod(np.minimum(2 * rounding / spread, 1)[used])
        if chance < _FLUKE and used.sum() >= 3 and any(matches.all() for matches in usual):
            return True
        if not is_called_so:
            return False
        extremes = [np.nanmin(block, 0), np.nanmax(block, 0), np.nanmedian(block, 0)]
        rarer = [spread / np.sqrt(n), spread**2, spread / mean, 100 * spread / mean, n]
        # An id or a label may be among the columns, and one row may hold both totals and means.
        options = [*usual, usual[0] | usual[1], *map(equal, extremes + rarer)]
        return max(matches.mean() for matches in options) > 0.6


def _last_place(values: np.ndarray) -> float:
    """0.01 for a row that was rounded to two decimals."""
    return next((10.0**-k for k in range(12) if np.allclose(values, values.round(k), 1e-13, 0)), 1e-12)


def _is_odd_class(cells: np.ndarray, row: int) -> bool:
    """Whether a cell is a word such as "Total", once, in a column of classes."""
    if not _WORD.fullmatch(cells[row].rstrip(":")) or (cells[:row] == cells[row]).any():
        return False
    return 2 * len(set(cells[:row][:1000])) < len(cells[:row][:1000])
