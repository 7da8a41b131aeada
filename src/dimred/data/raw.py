"""What every reader returns: the cells of a source, before its rows and columns have roles."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dimred.data import limits
from dimred.data.names import Finder
from dimred.phrases import quote

MISSING = frozenset({"", "?", "<NA>", "#N/A", "None", "none", "NULL", "null"}) | frozenset(
    {"NA", "na", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "-nan"}
)
EXACT = 2**53  # a float holds every whole number below this


@dataclass(frozen=True)
class Hints:
    """What is known of a source before it is read. Unlike a setting, a hint yields to the file."""

    # Given the column names, the positions to keep as written even if they hold numbers: 1.10 is not 1.1.
    verbatim: Callable[[list[str]], Iterable[int]] = lambda names: ()
    names: frozenset[str] = frozenset()  # the keys of names that its header may hold
    is_sample_sheet: bool = False

    # From the training table, for a further file.
    decimal: str | None = None
    sep: str | None = None
    sheet: str | int | None = None
    annotations: tuple[str, ...] = ()  # as in `Recipe`

    # What shows that each sample is a column, and which columns those are.
    label_names: frozenset[str] = frozenset()  # keys
    sample_ids: tuple[list[str], ...] = ()  # each column of the sample sheet that could hold the ids
    sample_pattern: str | None = None


class Block(NamedTuple):
    """Consecutive rows of a raw table."""

    lines: np.ndarray
    values: np.ndarray
    text: dict[int, np.ndarray]


@dataclass(frozen=True, eq=False)
class Column:
    """One column that describes the samples, such as their labels or subjects, from any source."""

    name: str
    numbers: np.ndarray  # NaN where a cell is not a number
    text: np.ndarray | None  # the cells as written; "" where one is empty or only in `numbers`
    origin: str
    lines: np.ndarray
    unit: str = "row"
    typed: bool = False  # as in `RawTable`
    python_type: type | None = None  # of values that were passed from Python
    position: int | None = None  # in the data, unless it came from a sample sheet, an index or a vector

    @cached_property
    def coded(self) -> tuple[list[str], np.ndarray]:
        """The distinct cells as strings, and each row's position among them."""
        if self.text is not None:
            return factorize(self.cells())
        distinct, codes = np.unique(self.numbers, return_inverse=True)
        return ["" if np.isnan(number) else spell(number) for number in distinct.tolist()], codes

    @cached_property
    def is_whole(self) -> bool:
        """Whether it holds whole numbers, and nothing else but missing values."""
        known = ~np.isnan(self.numbers)
        return bool(known.any() and is_whole(self.numbers[known]).all() and not self.has_words)

    @cached_property
    def has_words(self) -> bool:
        """Whether any cell is neither a number nor missing."""
        return self.text is not None and not MISSING.issuperset(self.text[np.isnan(self.numbers)])

    @cached_property
    def n_distinct(self) -> int:
        """The number of different values, not counting missing ones."""
        if self.text is not None:
            distinct = set(self.cells().tolist())
            return len(distinct) - len(distinct & MISSING)
        ordered = np.sort(self.numbers[~np.isnan(self.numbers)])
        return int(np.count_nonzero(np.diff(ordered))) + min(len(ordered), 1)

    def cells(self) -> np.ndarray:
        """The cells as Python strings, "" where one is empty."""
        cells = np.full(len(self.numbers), "", object) if self.text is None else self.text.copy()
        unwritten = np.flatnonzero(~np.isnan(self.numbers))
        unwritten = unwritten[cells[unwritten] == ""]
        distinct, codes = np.unique(self.numbers[unwritten], return_inverse=True)
        cells[unwritten] = np.array([spell(number) for number in distinct.tolist()], object)[codes]
        return cells

    def take(self, rows: np.ndarray) -> Column:
        """These rows. Where a row is -1, the cell is empty."""
        if len(rows) == len(self.numbers) and (rows == np.arange(len(rows))).all():
            return self
        text = None if self.text is None else np.where(rows < 0, "", self.text[rows])
        numbers = np.where(rows < 0, np.nan, self.numbers[rows])
        return replace(self, numbers=numbers, text=text, lines=self.lines[rows])

    def where(self, row: int) -> str:
        return f"{self.origin}, {self.unit} {self.lines[row]}, column {quote(self.name)}"


@dataclass
class RawTable:
    """The cells of a source as numbers, with the text of the columns that hold more than numbers."""

    origin: str  # how messages refer to the source
    names: list[str]
    lines: np.ndarray  # (rows,) where the user finds each row, rising
    values: np.ndarray  # (rows, columns) float64, NaN where a cell is not a number
    text: dict[int, np.ndarray] = field(default_factory=dict)
    named: bool = True
    unit: str = "row"  # what `lines` counts
    notes: list[str] = field(default_factory=list)

    decimal: str | None = None  # None where nothing tells
    decimal_is_sure: bool = False  # it is the training table's, so 1.185 needs no question
    units: dict[int, str] = field(default_factory=dict)  # columns whose cells all hold this unit

    typed: bool = False  # the format has a missing value of its own, so a label "NA" is a word
    borrowed: bool = False  # `values` may be the caller's memory, which must not change
    as_given: bool = False  # a bare array, whose columns are all meant as features
    python_types: list[type] | None = None  # of each column of a DataFrame

    # What the source itself says about its columns.
    declared: dict[int, str] = field(
        default_factory=dict
    )  # those that are no measurements, and what they are
    class_column: int | None = None
    sample_column: int | None = None
    transposed: bool = False
    annotations: tuple[str, ...] = ()  # as in `Recipe`

    # Columns that came apart from the cells.
    labels: Column | None = None
    groups: Column | None = None
    index: list[Column] = field(default_factory=list)

    @cached_property
    def find(self) -> Finder:
        return Finder(self.names)

    def where(self, row: int, column: int) -> str:
        return self.column(column).where(row)

    def column(self, j: int) -> Column:
        """One column, which holds no reference to the numbers of the others."""
        return Column(
            name=self.names[j],
            numbers=self.values[:, j].copy(),
            text=self.text.get(j),
            origin=self.origin,
            lines=self.lines,
            unit=self.unit,
            typed=self.typed,
            python_type=self.python_types[j] if self.python_types else None,
            position=j,
        )

    def without(self, rows: list[int]) -> RawTable:
        """The table less these rows. Rows at the end go without a copy."""
        stop = len(self.values) - len(rows)
        kept = np.delete(np.arange(len(self.values)), rows)
        part = slice(stop) if min(rows) == stop else kept
        text = {j: cells[part] for j, cells in self.text.items()}
        return replace(self, lines=self.lines[part], values=self.values[part], text=text)


def is_whole(numbers: np.ndarray) -> np.ndarray:
    """For each cell, whether it is a whole number or missing."""
    return np.isnan(numbers) | (numbers == np.rint(numbers))


def whole_columns(block: np.ndarray) -> np.ndarray:
    """For each column, whether it holds nothing but whole numbers and missing values."""
    return np.asarray(is_whole(block).all(axis=0))


def spell(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def factorize(cells: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The distinct strings in order of appearance, and each cell's position among them."""
    index = {cell: i for i, cell in enumerate(dict.fromkeys(cells))}
    return list(index), np.fromiter(map(index.__getitem__, cells), np.intp, len(cells))


def stack(blocks: Iterable[Block], width: int, origin: str, expected: int = 0) -> Block:
    """Join blocks in one buffer of about `expected` rows, so that the table is never in memory twice."""
    values, stop = np.empty((expected, width)), 0
    lines, pieces = [np.empty(0, int)], []
    for block in blocks:
        start, stop = stop, stop + len(block.values)
        limits.check_cells(stop * width, origin)
        if stop > len(values):
            values.resize((stop, width), refcheck=False)
        values[start:stop] = block.values
        lines.append(block.lines)
        pieces += [(j, slice(start, stop), cells) for j, cells in block.text.items()]
    values.resize((stop, width), refcheck=False)
    text = {j: np.full(stop, "", object) for j in sorted({piece[0] for piece in pieces})}
    for j, rows, cells in pieces:
        text[j][rows] = cells
    return Block(np.concatenate(lines), values, text)
