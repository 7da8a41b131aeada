"""DataFrames, and Parquet and Stata files, whose columns already have types."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from dimred.data import limits, names
from dimred.data.raw import EXACT, Block, Column, Hints, RawTable, stack
from dimred.errors import InputError

_PYTHON_TYPES = {"b": bool, "i": int, "u": int, "f": float}
_INFERRED_TYPES = {"boolean": bool, "integer": int, "floating": float, "mixed-integer-float": float}


def from_frame(frame: pd.DataFrame, hints: Hints, origin: str) -> RawTable:
    titles = names.unique(" ".join(map(str, c)) if isinstance(c, tuple) else c for c in frame.columns)
    limits.check_cells(frame.size, origin, bytes_per_cell=8)
    dtypes = list(frame.dtypes)
    declared = {j: "categories" for j, dtype in enumerate(dtypes) if isinstance(dtype, pd.CategoricalDtype)}
    raw = RawTable(
        origin,
        titles,
        *_block(frame, set(hints.verbatim(titles)), hints.decimal),
        named=titles != names.positions(len(titles)),
        decimal=hints.decimal,
        decimal_is_sure=hints.decimal is not None,
        typed=True,
        borrowed=True,
        declared=declared,
    )
    raw.python_types = [
        _PYTHON_TYPES.get(dtype.kind) or python_type(frame.iloc[:, j]) for j, dtype in enumerate(dtypes)
    ]
    raw.index = _index(frame.index, origin)
    return raw


def python_type(values: Any) -> type:
    """What a vector's values are, leaving aside the missing ones: bool, int, float or else str."""
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        values = values.dtype.categories
    return _INFERRED_TYPES.get(pd.api.types.infer_dtype(values, skipna=True), str)


def read_parquet(path: Path, hints: Hints, origin: str) -> RawTable:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path, pre_buffer=False, buffer_size=1 << 16) as file:
            titles, declared = names.unique(file.schema_arrow.names), _declared(file.schema_arrow)
            limits.check_cells(file.metadata.num_rows * len(titles), origin)
            step, wanted = max(2_000_000 // max(len(titles), 1), 1000), set(hints.verbatim(titles))
            blocks = (
                _block(batch.to_pandas(ignore_metadata=True), wanted)
                for batch in file.iter_batches(step, use_threads=False)
            )
            _, values, text = stack(blocks, len(titles), origin, file.metadata.num_rows)
    except MemoryError:
        raise
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"Cannot read {origin} as Parquet: {error}") from None
    pa.default_memory_pool().release_unused()
    lines = np.arange(1, len(values) + 1)
    return RawTable(origin, titles, lines, values, text, typed=True, declared=declared)


def read_stata(path: Path, hints: Hints, origin: str) -> RawTable:
    try:
        frame = pd.read_stata(path)
    except (ValueError, OSError, KeyError, struct.error) as error:
        raise InputError(f"Cannot read {origin} as a Stata file: {error}\nSave it as CSV.") from None
    raw = from_frame(frame, hints, origin)
    raw.lines, raw.python_types = raw.lines + 1, None
    return raw


def _declared(schema: pa.Schema) -> dict[int, str]:
    """Parquet keeps categories of numbers as plain numbers, so only pandas' own metadata shows those."""
    try:
        metadata = schema.pandas_metadata or {}
        index = [name for name in metadata.get("index_columns", ()) if isinstance(name, str)]
        categories = [c["name"] for c in metadata.get("columns", ()) if c["pandas_type"] == "categorical"]
    except ValueError, KeyError, TypeError, AttributeError:
        index, categories = [], []
    declared = {}
    for j, column in enumerate(schema):
        if column.name in index or column.name.startswith("__index_level_"):
            declared[j] = "pandas' index"
        elif column.name in categories or pa.types.is_dictionary(column.type):
            declared[j] = "categories"
        elif pa.types.is_temporal(column.type):
            declared[j] = "dates"
        elif "string" in str(column.type):
            declared[j] = "text"
    return declared


def _index(index: pd.Index, origin: str) -> list[Column]:
    """The levels of an index, unless it only counts the rows."""
    if index.names == [None] and index.equals(pd.RangeIndex(len(index))):
        return []
    levels = pd.DataFrame({j: index.get_level_values(j) for j in range(index.nlevels)})
    lines, values, text = _block(levels, set())
    titles = [f"__index_level_{j}__" if name is None else str(name) for j, name in enumerate(index.names)]
    types = [python_type(levels.iloc[:, j]) for j in range(len(titles))]
    return [
        Column(title, values[:, j], text.get(j), origin, lines, typed=True, python_type=types[j])
        for j, title in enumerate(titles)
    ]


def _block(frame: pd.DataFrame, verbatim: set[int], decimal: str | None = None) -> Block:
    kinds = np.array([dtype.kind for dtype in frame.dtypes], "U1")
    numeric = np.isin(kinds, list("biuf"))
    if numeric.all():
        values = frame.to_numpy(float, na_value=np.nan)
    else:
        values = np.full(frame.shape, np.nan, order="F")
        values[:, numeric] = frame.iloc[:, numeric].to_numpy(float, na_value=np.nan)
    long_ids = np.isin(kinds, list("iu")) & (np.fmax.reduce(values[:100], initial=0) >= EXACT)
    worded = ~numeric | (kinds == "b") | long_ids
    text = {}
    for j in sorted({*np.flatnonzero(worded).tolist(), *(j for j in verbatim if kinds[j] != "f")}):
        column = frame.iloc[:, j]
        is_text = not numeric[j] and python_type(column) is str
        if column.dtype == object:  # cells may be lists, which cannot be hashed
            column = column.map(str, na_action="ignore")
        codes, distinct = pd.factorize(column)
        cells = [str(value) if j in verbatim else str(value).strip() for value in distinct]
        words = np.array([*cells, ""], object)  # a missing cell has the code -1, and so takes the last entry
        text[j] = words[codes]
        if is_text and decimal == ",":  # then "1.749" is left for the rules of thousands marks
            words = np.array(["" if "." in word else word for word in words], object)
        if not numeric[j]:
            values[:, j] = np.asarray(pd.to_numeric(words, errors="coerce"), float)[codes]
    return Block(np.arange(len(frame)), values, text)
