"""What several test files need: tables, plain scikit-learn references, and the commands."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from dimred.config.tree import built_in
from dimred.methods.build import build

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
KEYS = ["scaler", "reducer", "n_components", "classifier"]


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is absent")
    return SHARED / name


def blobs(seed=0, rows=90, features=5, classes=3, gap=1.0):
    """Overlapping Gaussian classes in correlated columns."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    X = rng.normal(size=(rows, features)) + gap * rng.normal(size=(classes, features))[y]
    return X + 0.7 * np.roll(X, 1, axis=1), y


def plain_pipeline(scaler, reducer, n_components, classifier, seed=0):
    """The candidate as a user would write it under `unweighted`, with no shortcut anywhere."""
    choices = {"scaler": scaler, "reducer": reducer, "classifier": classifier}
    tree = built_in({kind: [name] for kind, name in choices.items()})
    steps = {kind: build(kind, name, tree[kind][name], seed) for kind, name in choices.items()}
    if steps["reducer"] is not None:
        steps["reducer"].set_params(n_components=int(n_components) if n_components >= 1 else n_components)
    if classifier == "logreg":  # the solver that converges whatever the units
        steps["classifier"] = LogisticRegression(solver="newton-cholesky", tol=1e-10, max_iter=1000)
    return make_pipeline(*(step for step in steps.values() if step is not None))


def unweighted(classifier):
    """The settings under which these classifiers are scikit-learn's own."""
    names = [classifier] if isinstance(classifier, str) else classifier
    return {"classifier": {name: {"C": 1} if name == "logreg" else {} for name in names}, "balance": False}


def command(module, *words):
    return [sys.executable, "-m", f"dimred.{module}", *map(str, words)]


def run(*words, cwd, module="run", status=0, **options):
    """The real command, in a process of its own."""
    env = os.environ | {"PYTHONPATH": str(ROOT / "tests"), "COLUMNS": "100"}
    del env["LOKY_MAX_CPU_COUNT"]  # the real command uses every core
    done = subprocess.run(
        command(module, *words), cwd=cwd, env=env, capture_output=True, text=True, timeout=300, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def study_json(folder):
    return json.loads((Path(folder) / "study.json").read_text(encoding="utf-8"))
