"""Arrays, in memory or in NumPy's and MATLAB's files."""

import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from dimred.data import limits, names
from dimred.data.raw import EXACT, Column, Hints, RawTable, factorize
from dimred.errors import InputError
from dimred.phrases import listed, quote


def from_memory(X: Any, hints: Hints, origin: str) -> RawTable:
    """A DataFrame or an array, which is never modified."""
    if hasattr(X, "to_pandas"):  # Polars and Arrow
        X = X.to_pandas()
    if isinstance(X, np.ndarray) and X.dtype.names:
        return _from_records(X, hints, origin)
    if not hasattr(X, "columns"):
        return from_matrix(X, origin)
    from dimred.data.readers.frames import from_frame

    if X.empty:
        raise InputError(f"{origin} is empty: its shape is {X.shape}.")
    return from_frame(X, hints, origin)


def from_matrix(X: Any, origin: str) -> RawTable:
    """The result shares its memory with a float64 array."""
    if hasattr(X, "toarray"):  # sparse
        limits.check_cells(np.prod(X.shape, dtype=float), origin)
        X = X.toarray()
    try:
        X = np.asarray(np.ma.filled(X.astype(float), np.nan) if isinstance(X, np.ma.MaskedArray) else X)
    except ValueError:
        raise InputError(f"The rows of {origin} differ in length.") from None
    if X.ndim != 2 or not X.size:
        raise InputError(f"{origin} must be a table of rows by features, but its shape is {X.shape}.")
    if X.dtype.kind not in "biufOUST":
        raise InputError(f"{origin} must hold real numbers, not {X.dtype}.")
    limits.check_cells(X.size, origin, bytes_per_cell=8)
    try:
        raw = RawTable(origin, names.positions(X.shape[1]), np.arange(len(X)), X.astype(float, copy=False))
    except ValueError, TypeError:
        import pandas as pd

        from dimred.data.readers.frames import from_frame

        raw = from_frame(pd.DataFrame(X), Hints(), origin)
    raw.named = False
    raw.typed = raw.as_given = raw.borrowed = True
    return raw


def from_vector(vector: Any, name: str, rows: int | None = None) -> Column:
    """Labels or groups, one for each row, with their values and type as they are."""
    try:
        cells = np.asarray(vector)
    except ValueError:
        raise InputError(f"{name} must have one value for each row.") from None
    cells = cells[:, 0] if cells.ndim == 2 and cells.shape[1] == 1 else cells
    if cells.ndim != 1 or rows not in (None, len(cells)):
        raise InputError(
            f"{name} must have one value for each of the {rows} rows, but its shape is {cells.shape}."
        )
    kind, lines = cells.dtype.kind, np.arange(len(cells))
    python_type: type = {"b": bool, "i": int, "u": int, "f": float}.get(kind, str)
    if kind == "f" or (kind in "iu" and np.abs(cells).max(initial=0) < EXACT):
        return Column(name, cells.astype(float), None, name, lines, typed=True, python_type=python_type)
    if kind == "S":
        cells = np.char.decode(cells, errors="replace")
    elif kind == "O" or (kind == "U" and not isinstance(vector, np.ndarray)):
        import pandas as pd

        from dimred.data.readers import frames

        given = np.asarray(vector, object).reshape(-1)  # NaN in a list of strings must not become "nan"
        cells, python_type = np.where(pd.isna(given), "", given), frames.python_type(given)
    words, codes = factorize(cells.astype(str).astype(object))
    text = np.array(words, object)[codes]  # equal cells share one string
    return Column(name, np.full(len(text), np.nan), text, name, lines, typed=True, python_type=python_type)


def from_array(array: np.ndarray, hints: Hints, origin: str) -> RawTable:
    """The one array of a file: a matrix, a vector of labels, or records with named fields."""
    if array.dtype.names:
        return _from_records(array, hints, origin)
    if array.ndim != 1:
        return from_matrix(array, origin)
    column = from_vector(array, origin)
    text = {} if column.text is None else {0: column.text}
    return RawTable(origin, [origin], column.lines, column.numbers.reshape(-1, 1), text, typed=True)


def _from_records(records: np.ndarray, hints: Hints, origin: str) -> RawTable:
    import pandas as pd

    columns = {}
    for name in records.dtype.names or ():
        values = records[name]
        if values.ndim != 1 or values.dtype.kind in "Vc":
            raise InputError(
                f"The field {quote(name)} of {origin} does not hold one number or word for each row.\n"
                "Save the table with np.savez(file, X=X, y=y)."
            )
        if values.dtype.kind == "S":
            values = np.char.decode(values, errors="replace")
        columns[name] = values.astype(values.dtype.newbyteorder("="))
    return from_memory(pd.DataFrame(columns), hints, origin)


def read_matlab(path: Path, origin: str) -> RawTable:
    from scipy.io.matlab import MatReadError, loadmat, whosmat

    try:
        limits.check_cells(sum(np.prod(shape, dtype=float) for _, shape, _ in whosmat(path)), origin)
        variables = loadmat(path, squeeze_me=True)
    except InputError:
        raise
    except MatReadError, NotImplementedError, ValueError, TypeError, IndexError, OSError, zlib.error:
        raise InputError(
            f"Cannot read {origin} as a MATLAB file of version 7 or earlier.\n"
            "Save it with save('table.mat', 'X', 'y', '-v7'), or as CSV."
        ) from None
    return _from_archive({name: value for name, value in variables.items() if name[:2] != "__"}, origin)


def read_numpy(path: Path, hints: Hints, origin: str) -> RawTable:
    try:
        with path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            if isinstance(loaded, np.ndarray):
                return from_array(loaded, hints, origin)
            limits.check_cells(sum(member.file_size for member in loaded.zip.infolist()) / 8, origin)
            return _from_archive(loaded, origin)
    except InputError:
        raise
    except (ValueError, OSError, EOFError, BadZipFile, zlib.error) as error:
        if "pickle" in str(error):
            raise InputError(
                f"{origin} holds pickled objects, which are never loaded because they can run code.\n"
                "Save X as numbers, and y as numbers or with y.astype(str)."
            ) from None
        raise InputError(f"Cannot read {origin} as a NumPy file: {error}") from None


def _from_archive(archive: Any, origin: str) -> RawTable:
    keys = {key.lower(): key for key in archive}

    def get(*options: str) -> np.ndarray | None:
        return next((archive[keys[option]] for option in options if option in keys), None)

    if (X := get("x", "data", "features", "arr_0")) is None:
        raise InputError(f"{origin} has no array named X, only {listed(archive)}.\nSave it with X and y.")
    raw = from_matrix(X, origin)
    if (y := get("y", "labels", "label", "target", "arr_1")) is not None:
        raw.labels = from_vector(y, "y", len(raw.values))
    if (groups := get("groups")) is not None:
        raw.groups = from_vector(groups, "groups", len(raw.values))
    if (titles := get("feature_names")) is not None and np.shape(titles) == X.shape[1:]:
        raw.names, raw.named = names.unique(titles.astype(str)), True
    return raw
