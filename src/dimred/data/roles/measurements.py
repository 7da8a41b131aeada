"""Columns that hold words: numbers in another notation, numbers with stray cells, or real text."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from dimred.data.advice import list_setting, setting
from dimred.data.layout.notation import is_date, is_number, is_quantity, read_column
from dimred.data.raw import MISSING, RawTable, factorize
from dimred.errors import InputError
from dimred.phrases import count, listed, quote
from dimred.settings import Read, Source


def measure(raw: RawTable, j: int, source: Source, required: bool = False) -> str | None:
    """Complete the numbers of column `j` in place, or say what else it holds: "text" or "dates".

    Words among numbers are an error, and so is any word if numbers are `required`.
    """
    read, marks = source.read, MISSING | set(source.read.missing)
    start = [cell for cell in raw.text[j][:200] if cell not in marks]
    is_wordy = len(set(start)) > 100 and not any(cell[0].isdigit() or is_quantity(cell) for cell in start)
    if is_wordy and not required and np.isnan(raw.values[:, j]).all() and start[0][0].isalpha():
        return "dates" if is_date(start[0]) else "text"  # such as names, which need not all be looked at
    levels, codes = factorize(raw.text[j])
    written = np.array([level not in marks for level in levels])
    numbers = ~np.isnan(raw.values[:, j])
    words = written[codes] & ~numbers
    if not words.any():
        return None

    cells = _spellings(raw, j, levels, written, numbers)
    if parsed := read_column(
        cells, read.decimal or raw.decimal, sure=bool(read.decimal) or raw.decimal_is_sure
    ):
        values, unit = parsed
        table = np.full(len(levels), np.nan)
        table[written] = values[: written.sum()]
        raw.values[:, j] = np.where(written[codes], table[codes], raw.values[:, j])
        if unit:
            raw.units[j] = unit
            raw.notes.append(f"Column {quote(raw.names[j])} was read as numbers in {quote(unit)}.")
        return None

    strays = [levels[i] for i in np.unique(codes[words])]
    if not required and not _is_numeric(strays, words.sum(), raw.values[numbers, j]):
        return "dates" if is_date(strays[0]) else "text"
    raise _stray_error(raw, j, words, strays, source, required)


def blank_marks(raw: RawTable, read: Read, spare: Sequence[int] = ()) -> None:
    """Make numbers such as -999 missing, however they are spelled, if `read.missing` lists them."""
    if marks := numeric_marks(read.missing):
        with np.errstate(over="ignore"):  # a file of float32 holds -999.9 as -999.900024
            marked = np.isin(raw.values, [*marks, *np.array(marks, np.float32)])
        marked[:, list(spare)] = False
        raw.values = np.where(marked, np.nan, raw.values)
        for j, cells in raw.text.items():
            levels, codes = factorize(cells)
            marked = np.array([bool(set(numeric_marks([level])) & set(marks)) for level in levels])
            raw.text[j] = np.where(marked[codes], "", cells)


def numeric_marks(marks: Iterable[str]) -> list[float]:
    number = re.compile(r"[-+]?(\d+([.,]\d*)?(e[-+]?\d+)?|inf|infinity)", re.IGNORECASE)
    return [float(mark.replace(",", ".")) for mark in marks if number.fullmatch(mark)]


def _spellings(
    raw: RawTable, j: int, levels: list[str], written: np.ndarray, numbers: np.ndarray
) -> list[str]:
    """The distinct cells, and a plain number if some were parsed without keeping their text."""
    cells = [level for level, keep in zip(levels, written, strict=True) if keep]
    has_plain_numbers = (numbers & (raw.text[j] == "")).any()
    return [*cells, "0"] if has_plain_numbers else cells


def _is_numeric(strays: list[str], n_words: int, numbers: np.ndarray) -> bool:
    """Whether a column is meant as numbers. Most of it may still be "<LOD"."""
    sample = strays[:200]
    quantities = 2 * sum(map(is_quantity, sample)) > len(sample)
    # Codes such as 17599 and "PC 113" are whole, and their words are many and all different.
    codes = len(strays) > max(10, 0.1 * len(numbers)) and (numbers == np.rint(numbers)).all()
    if len(numbers) >= n_words:
        return quantities or not codes
    if len(strays) <= 3 and len(np.unique(numbers)) > len(strays):
        return True
    return quantities and (len(strays) > 5 or len(numbers) > 0 or all(map(is_number, sample)))


def _stray_error(
    raw: RawTable, j: int, words: np.ndarray, strays: list[str], source: Source, required: bool
) -> InputError:
    rows = np.flatnonzero(words)
    row = next((row for row in rows[:1000] if not is_number(raw.text[j][row])), rows[0])
    cell, name = raw.text[j][row], raw.names[j]
    if is_number(cell):
        problem = "is not clear as a number"
        marks = [setting("read.decimal", mark) for mark in ".,"]
        advice = f"Write all numbers alike, and set {' or '.join(marks)}."
    else:
        problem = "is not a number"
        as_missing = list_setting(
            "read.missing", source.read.missing, *(strays if len(strays) <= 4 else [cell])
        )
        advice = f"Correct it, or declare it missing with {as_missing}."
    others = f" The column has {count(len(rows), 'such cell')}: {listed(strays, 4)}." if len(rows) > 1 else ""
    if not required:
        advice += f"\nTo do without the column, set {list_setting('drop', source.drop, name)}."
    return InputError(f"{raw.where(int(row), j)}: {quote(cell)} {problem}.{others}\n{advice}")
