"""Typed records as JSON, with their large arrays in an .npz file of the same name. Nothing is pickled."""

import json
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from dimred.methods.plain import plain
from dimred.store.files import atomic, write_text

INLINE_VALUES = 10_000  # an array up to this size is written in the JSON itself


def write_json(path: Path, value: Any) -> None:
    """For records that hold no arrays."""
    write_text(path, json.dumps(to_builtins(value), ensure_ascii=False, indent=1) + "\n")


def to_builtins(value: Any) -> Any:
    return plain(msgspec.to_builtins(value, enc_hook=plain))


def write_with_arrays(path: Path, value: Any) -> None:
    arrays: dict[str, Any] = {}

    def encode(item: Any) -> Any:
        if not isinstance(item, np.ndarray):
            return plain(item)
        if item.dtype == object:
            item = np.array(item.tolist())
        json_holds_it = item.dtype.kind in "biuU" or (item.dtype == float and np.isfinite(item).all())
        if 0 < item.size <= INLINE_VALUES and json_holds_it:
            return item.tolist()
        arrays[name := f"array_{len(arrays)}"] = item
        return {"array": name}

    tree = msgspec.to_builtins(value, enc_hook=encode, str_keys=True)
    write_text(path, json.dumps(tree, ensure_ascii=False) + "\n")
    write_arrays(path.with_suffix(".npz"), arrays)


def write_arrays(path: Path, arrays: dict[str, Any]) -> None:
    with atomic(path) as file:
        np.savez(file, **arrays)


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as archive:
        return {name: archive[name] for name in archive.files}


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8-sig"))


def typed[T](tree: Any, kind: type[T], arrays: dict[str, np.ndarray] | None = None) -> T:
    """Checks every field of `tree` against the record `kind`."""

    def decode(_: type, item: Any) -> np.ndarray:
        return (arrays or {})[item["array"]] if isinstance(item, dict) else np.asarray(item)

    return msgspec.convert(tree, kind, dec_hook=decode)


def read_with_arrays[T](path: Path, kind: type[T]) -> T:
    return typed(read_json(path), kind, read_arrays(path.with_suffix(".npz")))
