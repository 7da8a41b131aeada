"""Time and peak memory of loading a CSV, against pandas' engines on the same file.

    python experiments/benchmark_loading.py [--megabytes 500] [--repeats 3]

Each load runs in a fresh process (Linux or macOS), after its imports. Times are the best of the repeats.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from dimred.data import from_arrays, load
from dimred.settings import Source

BYTES_PER_CELL = 8.4  # five decimals, a sign half the time, and a comma


def write_table(path: Path, rows: int, columns: int) -> None:
    rng = np.random.default_rng(0)
    names, step = [*(f"x{j}" for j in range(columns)), "label"], 5_000_000 // columns
    with path.open("wb") as file:
        for start in range(0, rows, step):
            n = min(step, rows - start)
            block = pa.table([*rng.normal(size=(columns, n)).round(5), rng.choice(list("abc"), n)], names)
            csv.write_csv(block, file, csv.WriteOptions(include_header=not start, quoting_style="none"))


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(reader: str, path: Path) -> tuple[float, int]:
    before, start = peak_bytes(), time.perf_counter()
    if reader == "dimred":
        load(Source(str(path), target="label"))
    else:
        pd.read_csv(path, engine=reader)
    return time.perf_counter() - start, peak_bytes() - before


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def time_files(megabytes: int, repeats: int) -> None:
    cells = int(megabytes * 1e6 / BYTES_PER_CELL)
    shapes = [(cells // 1000, 100), (cells // 100, 100), (cells // 500_000, 50_000)]
    print("| Table | MB | dimred, s | pandas C, s | pandas pyarrow, s | Ratio to the faster | Peak / table |")
    print("|---|---|---|---|---|---|---|")
    for rows, columns in shapes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            in_fresh_process(write_table, path, rows, columns)  # a child inherits its parent's peak
            runs = [
                [in_fresh_process(measure, reader, path) for reader in ("dimred", "c", "pyarrow")]
                for _ in range(repeats)
            ]
            (ours, peak), (c, _), (arrow, _) = np.min(runs, axis=0)
            print(
                f"| {rows:,} x {columns:,} | {path.stat().st_size / 1e6:.0f} | {ours:.2f} | {c:.2f} "
                f"| {arrow:.2f} | {ours / min(c, arrow):.2f} | {peak / (8 * rows * columns):.2f} |"
            )


def time_arrays() -> None:
    rng = np.random.default_rng(0)
    for rows, columns in ((50_000, 200), (200, 10_000)):
        X, y, times = rng.normal(size=(rows, columns)), rng.integers(5, size=rows), []
        for _ in range(7):
            start = time.perf_counter()
            from_arrays(X, y)
            times.append(time.perf_counter() - start)
        print(f"from_arrays, {rows:,} x {columns:,}: {1000 * min(times):.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    time_files(arguments.megabytes, arguments.repeats)
    time_arrays()
