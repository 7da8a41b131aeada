"""A report's tables: what a page shows of each, and what its file holds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

Form = str | Callable[[Any], str] | None

USUAL_ROWS = 60
PRINTED_COLUMNS = 15  # a wider table is printed in parts


@dataclass(frozen=True)
class Column:
    """Numbers have a `form`: a format spec or a function. A pair of numbers is an interval."""

    header: str
    values: Sequence[Any] | np.ndarray
    form: Form = None
    colours: Sequence[str] = ()  # of a dot before each value
    shades: Sequence[float] = ()  # from 0 to 1, behind each value
    file_only: bool = False

    def text(self, value: Any) -> str:
        if isinstance(value, tuple) and self.form:
            return " to ".join(map(self.text, value))
        if value is None or value != value:
            return ""
        if self.form is None:
            return str(value)
        return self.form(value) if callable(self.form) else format(value, self.form)

    def order(self) -> np.ndarray:
        """The rows that are not empty, in the order in which the page sorts them."""
        if self.form is None:
            keys = pd.Series([_natural_key(self.text(value)) or None for value in self.values])
        elif isinstance(self.values, np.ndarray):
            keys = pd.Series(self.values)
        else:
            keys = pd.Series([value[0] if isinstance(value, tuple) else value for value in self.values])
        return keys.dropna().sort_values(kind="stable").index.to_numpy()


def _natural_key(text: str) -> str:
    """Puts S2 before S10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.casefold())


@dataclass(frozen=True)
class Table:
    """Columns of equal length under a title."""

    name: str  # of its files in tables/
    title: str
    columns: list[Column]
    most: int = USUAL_ROWS  # rows on a page; the CSV file has them all
    folded: bool = False

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def caption(self) -> str:
        if len(self) <= self.most:
            return f"{self.title}."
        return f"{self.title}. The first {self.most:,} of {len(self):,} rows; the CSV file has them all."

    @cached_property
    def shown_columns(self) -> list[Column]:
        return [column for column in self.columns if not column.file_only]

    def cells(self, row: int) -> list[str]:
        return [column.text(column.values[row]) for column in self.shown_columns]

    @cached_property
    def rows(self) -> list[list[str]]:
        return [self.cells(row) for row in range(min(len(self), self.most))]

    @cached_property
    def reserve(self) -> list[int]:
        """The rows past `most` that sorting some column would bring onto the page."""
        if len(self) <= self.most or self.most > USUAL_ROWS:  # a long table is sorted as it stands
            return []
        orders = [column.order() for column in self.shown_columns]
        ends = np.concatenate([np.r_[order[: self.most], order[-self.most :]] for order in orders])
        return np.unique(ends[ends >= self.most]).tolist()

    def characters(self, wrapped_at: int = 10_000) -> int:
        """The width of the table, with the space between its columns."""
        headers = [column.header for column in self.shown_columns]
        return sum(
            min(wrapped_at, max(map(len, cells))) + 3 for cells in zip(headers, *self.rows, strict=True)
        )

    @property
    def printed_parts(self) -> list[Table]:
        """A table that is too wide for paper, in parts that repeat its first column. Otherwise empty."""
        first, *rest = self.shown_columns
        if len(rest) < PRINTED_COLUMNS:
            return []
        parts = np.array_split(np.arange(len(rest)), 1 + (len(rest) - 1) // 12)
        return [replace(self, columns=[first, *(rest[j] for j in part)]) for part in parts]

    @property
    def frame(self) -> pd.DataFrame:
        """Unrounded, with a column for each end of an interval."""
        headers: list[str] = []
        values: list[Any] = []
        for column in self.columns:
            is_list = not isinstance(column.values, np.ndarray)
            if column.form and is_list and any(isinstance(value, tuple) for value in column.values):
                headers += [f"{column.header} low", f"{column.header} high"]
                values += zip(*(value or (None, None) for value in column.values), strict=True)
            else:
                headers.append(column.header)
                values.append(column.values)
        return pd.DataFrame(dict(enumerate(values))).set_axis(headers, axis=1)  # headers may repeat
