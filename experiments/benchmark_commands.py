"""Whole processes: the default command, help, a sweep, and large tables.

python experiments/benchmark_commands.py [default sweep scale]
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import run_parts, timed

RUN = "-m", "dimred.run"
SWEEP = (
    *("-m", "report=false", "verdict=false", "scaler=none,standard,minmax,robust,pareto", "reducer=pca,lda"),
    *("n_components=range(1,11)", "classifier=logreg,knn"),
)
STUDY = """
import resource, sys, time
import dimred.api
from timing import table

def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

X, y = table(int(sys.argv[1]), int(sys.argv[2]), 5)
start = time.perf_counter()
dimred.compare(X, y, out="study")
print(f"{time.perf_counter() - start:.1f} s, peak {peak() / 1e9:.2f} GB, {peak() / X.nbytes:.1f}x the table")
"""


def python(*words, status=0):
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([sys.executable, *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout.strip()


def default():
    """against importing scikit-learn, pandas and pyplot"""
    imports, _ = timed(partial(python, "-c", "import sklearn, pandas, matplotlib.pyplot"), 8)
    print(f"  the imports: {imports:.2f} s")
    for words, status in ((), 0), (("report=false",), 0), (("--help",), 0), (("reducer=pac",), 2):
        seconds, _ = timed(partial(python, *RUN, *words, status=status), 12)
        print(f"  dimred.run {' '.join(words)}: {seconds:.2f} s, {seconds / imports:.2f}x their time")


def sweep():
    """200 jobs on Wine, against Hydra's stock sweeper"""
    ours, stock = (
        timed(partial(python, *RUN, *SWEEP, *more), 8)[0] for more in ([], ["hydra/sweeper=basic"])
    )
    print(f"  {ours:.2f} s against {stock:.1f} s, {stock / ours:.1f}x")


def scale():
    """a default study with its report; the peak is the whole process's, table included"""
    script = f"import sys; sys.path.append({str(Path(__file__).parent.resolve())!r})\n{STUDY}"
    for rows, features in (100_000, 10), (100_000, 100), (1_000_000, 100), (200, 5_000), (200, 50_000):
        print(f"  {rows:,} x {features:,}: {python('-c', script, str(rows), str(features))}", flush=True)


if __name__ == "__main__":
    run_parts(default, sweep, scale)
