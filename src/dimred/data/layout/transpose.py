"""Tables with a sample in each column, as XCMS, MZmine, MS-DIAL, MaxQuant, QIIME and GEO write them.

One row holds the samples' headings, and any rows above it describe the samples. Columns that are no
samples are annotation, and one of those names the features.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from dimred.data import limits
from dimred.data.advice import setting
from dimred.data.ids import common_affixes
from dimred.data.layout.head import Row, length
from dimred.data.layout.notation import is_number, is_quantity
from dimred.data.layout.orientation import TOP_ROWS, find_ids, row_matching, row_of_ids
from dimred.data.names import LABEL_NAMES, key, matches_glob, tidy
from dimred.data.raw import MISSING, Hints
from dimred.errors import InputError
from dimred.phrases import count, joined, listed, quote


@dataclass(frozen=True)
class Transposed:
    """A file's columns as rows."""

    rows: Iterator[Row]
    has_header: bool  # False where the first column may hold either names or a sample
    heading_row: int | None  # the file's row of sample names, which is now a column, if it is known
    annotations: tuple[
        str, ...
    ]  # the headings of the columns that are no samples; first, the features' names
    notes: list[str]


def transposed(
    rows: Iterable[Row], hints: Hints, origin: str, unit: str, heading_line: int | None = None
) -> Transposed:
    """`heading_line` is the line of the samples' headings, where the format fixes it."""
    lines, grid, lengths, notes = _grid(rows, hints, origin, unit)
    if not grid.size:
        return Transposed(iter(()), False, None, (), notes)
    if heading_line is None:
        heading, is_sample = _samples(grid, hints, origin)
    else:
        heading, is_sample = lines.index(heading_line), np.arange(grid.shape[1]) > 0
    samples, others = np.flatnonzero(is_sample), np.flatnonzero(~is_sample).tolist()
    if not len(samples):
        raise InputError(f"{origin} has no column of numbers.\nCheck read.sep and read.transpose.")
    for line, n in zip(lines, lengths, strict=True):
        if n <= samples[-1]:
            raise InputError(
                f"{origin}, {unit} {line} has {count(n, 'cell')}, and the longest {grid.shape[1]}.\n"
                "Mend it, or check read.sep and read.skip_rows."
            )
    columns = ((j + 1, grid[:, j].tolist()) for j in samples.tolist())
    filled = (row for row in columns if length(row[1]))
    if not others and heading is None:
        return Transposed(filled, False, None, (), notes)

    headings = [tidy(cell) for cell in grid[heading or 0].tolist()]
    name_column = _name_column(grid[(heading or 0) + 1 :], others, headings, hints)
    names = _row_names(grid, heading, name_column, int(samples[0]))
    others = sorted(others, key=lambda j: j != name_column)
    if left_out := [headings[j] or f"column {j + 1}" for j in others[1:] if any(grid[:, j])]:
        notes.append(
            f"Left out {count(len(left_out), 'column')} of {origin} as annotation: {listed(left_out, 15)}. "
            f"The features are named by {quote(headings[others[0]] or f'column {others[0] + 1}')}."
        )
    # A heading that a sample has too, or none at all, would not tell the columns of a new file apart.
    of_samples = {headings[j] for j in samples}
    annotations = tuple(headings[j] for j in others if headings[j] not in of_samples)
    return Transposed(chain([(0, names)], filled), True, heading, annotations, notes)


def _grid(
    rows: Iterable[Row], hints: Hints, origin: str, unit: str
) -> tuple[list[int], np.ndarray, list[int], list[str]]:
    """The table's lines, its cells, how many cells each line had, and a note on any lines left out."""
    lines, arrays, filled = [], [], []
    for line, cells in rows:
        lines.append(line)
        arrays.append(np.array(cells, np.dtypes.StringDType()))
        filled.append(length(cells))
        limits.check_cells(len(arrays) * len(cells), origin, bytes_per_cell=48)
    if not arrays:
        return [], np.empty((0, 0)), [], []

    usual = np.median(filled)
    table: list[int] = []
    remarks = []
    for i, n in enumerate(filled):
        # Titles and remarks fill a cell or two; so does a feature that only the first sample has.
        is_remark = n <= min(2, usual / 2) and not (len(arrays[i]) >= usual and is_number(arrays[i][n - 1]))
        is_title = not table and 2 * n < usual
        is_known = key(arrays[i][0]) in hints.names and len(arrays[i]) >= usual
        if (is_remark or is_title) and not is_known:
            remarks.append(" ".join(arrays[i][:n]))
        else:
            table.append(i)
    width = max(filled[i] for i in table)
    if len(arrays[table[0]]) == width - 1:  # R writes no name above its row names
        arrays[table[0]] = np.insert(arrays[table[0]], 0, "")
    grid = np.empty((len(table), width), np.dtypes.StringDType())
    for row, i in zip(grid, table, strict=True):
        row[: len(arrays[i])] = arrays[i][:width]
    note = f"Skipped {count(len(remarks), unit)} without values in {origin}: {listed(remarks, 3)}."
    return [lines[i] for i in table], grid, [len(arrays[i]) for i in table], [note] if remarks else []


def _samples(grid: np.ndarray, hints: Hints, origin: str) -> tuple[int | None, np.ndarray]:
    """The row of headings, if anything shows which it is, and whether each column is a sample."""
    top = grid[:TOP_ROWS].tolist()
    is_sample = ~_text_columns(grid, hints)
    heading = None
    if step := _step(top, is_sample):
        heading, last_annotation = step
        is_sample[: last_annotation + 1] = False
        if heading > 1:  # MS-DIAL ends with each class's average and deviation, which have no class or type
            is_sample &= ~np.isin(grid[:2].astype(object), list(MISSING - {""})).all(axis=0)

    if hints.sample_pattern and (row := row_matching(top, hints.sample_pattern)) is not None:
        return row, is_sample & [matches_glob(cell, hints.sample_pattern) for cell in top[row]]
    if hints.sample_ids:
        numeric = [[cell if keep else "" for cell, keep in zip(row, is_sample, strict=True)] for row in top]
        row, found = row_of_ids(numeric, hints) or (None, None)
        if heading is not None and (at_step := find_ids(numeric[heading], hints)):
            row, found = heading, at_step
        if row is not None and found is not None:
            if found.pairing.rivals:
                raise _several_blocks(found.pairing.rivals, origin)
            return row, is_sample & _like_listed(top[row], found.cells)
    if hints.annotations:
        known = {key(name) for name in hints.annotations} - {""}
        row = heading or max(range(len(top)), key=lambda i: len(known & set(map(key, top[i]))))
        is_sample &= [key(cell) not in known for cell in top[row]]
        is_sample[0] &= bool(top[row][0].strip())
        heading = row if len(hints.annotations) > 1 else heading
    if not is_sample.all():  # then the first column is one of the annotations, even if it holds numbers
        is_sample[0] = False
    return heading, is_sample


def _text_columns(grid: np.ndarray, hints: Hints) -> np.ndarray:
    """The columns that hold words where the others hold numbers. A sample may have many cells of "<LOD"."""
    if hints.is_sample_sheet:
        return np.arange(grid.shape[1]) == 0
    later = grid[len(grid) // 2 :]
    rows = [[cell.strip() for cell in row] for row in later[:: len(later) // 50 + 1].tolist()]
    rows = [row for row in rows if any(map(is_number, row))]
    is_text = np.zeros(grid.shape[1], bool)
    for j, column in enumerate(zip(*rows, strict=True)):
        if is_number(column[-1]) and is_number(column[0]):
            continue
        cells = [cell for cell in column if cell not in MISSING]
        words = [cell for cell in cells if not is_quantity(cell)]
        is_text[j] = 2 * len(words) > len(cells) and (len(set(words)) > 3 or words == cells)
    return is_text


def _step(top: list[list[str]], is_numeric: np.ndarray) -> tuple[int, int] | None:
    """In a stepped header, the row of headings and the column that names the rows above it."""
    column = next(j for j, cell in enumerate(top[0]) if cell.strip())
    heading = next((i for i, cells in enumerate(top) if any(cell.strip() for cell in cells[:column])), None)
    if heading is None:
        return None
    headings = [cell.strip() for cell in top[heading][column:]]
    are_names = all(headings) and not any(map(is_number, headings)) and 2 * len(set(headings)) > len(headings)
    is_step = key(top[0][column]) in LABEL_NAMES or (are_names and not is_numeric[column])
    return (heading, column) if is_step else None


def _like_listed(headings: list[str], listed_columns: np.ndarray) -> np.ndarray:
    """The sample sheet's columns, and the samples that it lacks: those among them, or named as they are."""
    prefix, suffix = common_affixes([headings[j] for j in listed_columns])
    alike = np.array([cell.startswith(prefix) and cell.endswith(suffix) for cell in headings])
    if len(prefix + suffix) < 2:
        alike[:] = False
    alike[listed_columns[0] : listed_columns[-1] + 1] = True
    return alike


def _several_blocks(globs: tuple[str, ...], origin: str) -> InputError:
    return InputError(
        f"{origin} has several columns for each sample of the sample sheet.\n"
        f"Say which to use: {joined((setting('sample', glob) for glob in globs), 12, 'or')}."
    )


def _name_column(body: np.ndarray, others: list[int], headings: list[str], hints: Hints) -> int | None:
    """The annotation that names the features: the training table's, or the first that tells them apart."""
    if hints.annotations and hints.annotations[0]:
        for j in others:
            if key(headings[j]) == key(hints.annotations[0]):
                return j
    distinct = [j for j in others[:50] if len(set(body[:, j].tolist()) - {""}) >= 0.9 * len(body)]
    headed = [j for j in distinct if headings[j]]
    # Row numbers without a heading yield to real names.
    if len(body) and headed and body[-1, distinct[0]].isdigit() and not is_number(body[-1, headed[0]]):
        return headed[0]
    return next(iter(distinct or others), None)


def _row_names(
    grid: np.ndarray, heading: int | None, name_column: int | None, first_sample: int
) -> list[str]:
    """A row that describes the samples may have its name in any column before them."""
    if name_column is None:
        return ["sample" if i == heading else f"feature {i - (heading or 0)}" for i in range(len(grid))]
    names = grid[:, name_column].tolist()
    for i, name in enumerate(names):
        if not name.strip():
            names[i] = next((cell for cell in grid[i, :first_sample].tolist() if cell.strip()), "")
    return names
