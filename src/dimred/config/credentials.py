"""Pickle a launcher's jobs without the credentials in their URLs, since a launcher writes its jobs to disk.

Such URLs are passed in an environment variable instead, which local and Slurm jobs inherit.
"""

import io
import json
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dimred.errors import InputError, redact_value

URLS_VARIABLE = "DIMRED_JOB_URLS"


def has_credentials(value: Any) -> bool:
    """Whether `value`, or any item in it, is a URL with a user, a password or a query."""
    if isinstance(value, dict | list):
        return any(map(has_credentials, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and redact_value(value) != value


class _Pickler(pickle.Pickler):
    """Writes an index into `urls` for each URL that has credentials."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.urls: dict[str, int] = {}

    def persistent_id(self, value: Any) -> int | None:
        if isinstance(value, str) and has_credentials(value):
            return self.urls.setdefault(value, len(self.urls))
        return None


class _Unpickler(pickle.Unpickler):
    """Looks each index up in the environment variable."""

    def persistent_load(self, index: int) -> str:
        if URLS_VARIABLE not in os.environ:
            raise InputError(
                f"The job did not inherit the environment variable {URLS_VARIABLE}, which holds its URLs.\n"
                "Let the launcher export the environment, or download the files and give their paths."
            )
        return json.loads(os.environ[URLS_VARIABLE])[index]


@contextmanager
def pickle_without_credentials(value: Any) -> Iterator[bytes]:
    """Yield `value` pickled. Processes that start within the block can restore it."""
    buffer = io.BytesIO()
    pickler = _Pickler(buffer)
    pickler.dump(value)
    os.environ[URLS_VARIABLE] = json.dumps(list(pickler.urls))
    try:
        yield buffer.getvalue()
    finally:
        del os.environ[URLS_VARIABLE]


def unpickle_with_credentials(payload: bytes) -> Any:
    """Return the value that `pickle_without_credentials` turned into `payload`."""
    return _Unpickler(io.BytesIO(payload)).load()
