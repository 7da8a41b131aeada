"""Writes that are whole or absent, and text that stays text in a spreadsheet."""

import codecs
import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import pandas as pd
import pyarrow
import pyarrow.csv

from dimred.methods.plain import plain

PARTIAL = ".partial"
_FORMULA = re.compile(r"(?:'|\s*[=+\-@]|[\t\r])")  # the quote too, so that the escape can be undone
_SIGNED_WORD = re.compile(r"[+-][+/-]*[^\W\d]*")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


@contextmanager
def atomic(path: Path, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file that takes its name only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid4().hex}{PARTIAL}")
    try:
        with unfinished.open("wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def digest(*values: Any) -> str:
    """A short hash that is the same in every process."""
    with_text_keys = json.loads(json.dumps(plain(values)))  # which can be sorted
    return sha256(json.dumps(with_text_keys, sort_keys=True).encode()).hexdigest()[:16]


def escape(value: Any, signed_words: bool = False) -> Any:
    """A leading quote stops a spreadsheet from running text as a formula.

    `signed_words` leaves labels such as +ve and -/- as they are: they can call and refer to nothing.
    """
    if not isinstance(value, str) or not _FORMULA.match(value) or _NUMBER.fullmatch(value):
        return value
    return value if signed_words and _SIGNED_WORD.fullmatch(value) else f"'{value}"


def _escaped(column: pd.Series, signed_words: bool) -> pd.Series:
    if isinstance(column.dtype, pd.StringDtype) and not column.str.match(_FORMULA.pattern).any():
        return column
    return pd.Series([escape(value, signed_words) for value in column.tolist()], column.index, object)


def spreadsheet_safe(frame: pd.DataFrame, signed_words: bool = False) -> pd.DataFrame:
    safe = frame.copy(deep=False)
    for j, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(j, _escaped(frame.iloc[:, j], signed_words))
    safe.columns = pd.Index([escape(name) for name in frame.columns])
    return safe


def csv_text(frame: pd.DataFrame, signed_words: bool = False) -> str:
    return spreadsheet_safe(frame, signed_words).to_csv(index=False, lineterminator="\n")


def write_csv(path: Path, frame: pd.DataFrame, signed_words: bool = False) -> None:
    text = csv_text(frame, signed_words)
    # Without the mark, Excel assumes a legacy encoding.
    write_text(path, text if text.isascii() else "\ufeff" + text)


def write_long_csv(path: Path, parts: Iterable[pd.DataFrame], is_ascii: bool) -> None:
    """Parts with the same columns, each of one type. Arrow writes millions of rows far sooner than pandas."""
    with atomic(path) as file:
        if not is_ascii:
            file.write(codecs.BOM_UTF8)
        for number, part in enumerate(parts):
            table = pyarrow.Table.from_pandas(spreadsheet_safe(part), preserve_index=False, nthreads=1)
            buffer = pyarrow.BufferOutputStream()
            pyarrow.csv.write_csv(table, buffer, pyarrow.csv.WriteOptions(include_header=number == 0))
            file.write(buffer.getvalue())


def read_csv(path: Path, text_columns: list[str]) -> pd.DataFrame:
    content = path.read_bytes()
    if not content.endswith((b"\n", b"\r")):  # a number that is cut short would still parse
        raise ValueError(f"{path.name} is truncated: its last line is incomplete.")
    frame = pd.read_csv(
        io.BytesIO(content), dtype=dict.fromkeys(text_columns, str), keep_default_na=False, na_values=[""]
    )
    for name in frame.columns.intersection(text_columns):
        frame[name] = frame[name].fillna("").str.removeprefix("'")
    return frame
