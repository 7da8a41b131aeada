"""What must hold for any table, tried on seeded random ones."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from dimred.data import load
from dimred.errors import InputError


def pick(rng, *options):
    return options[rng.integers(len(options))]


@pytest.mark.parametrize("seed", range(30))
def test_order_orientation_and_annotation_change_nothing(read, save, seed):
    rng = np.random.default_rng(seed)
    n, width = rng.integers(8, 40), rng.integers(3, 60)
    spelling = pick(rng, "S{}", "plot-{:03}", "{}b", "Box {}", "70{:02}")
    ids = [spelling.format(i) for i in rng.choice(99, n, replace=False)]
    X = pick(rng, rng.normal(size=(n, width)).round(3), rng.poisson(7, size=(n, width)))
    sheet = pd.DataFrame(
        {"sample": ids, "kind": rng.permutation(np.resize(["a", "b"], n)), "batch": np.arange(n) % 3}
    )
    data = pd.DataFrame(X, pd.Index(ids, name="sample")).add_prefix("peak ")

    turned = data.T.rename_axis(index="feature", columns=None).add_suffix(pick(rng, "", ".raw Area"))
    annotated = turned.copy()
    for name, cells in {
        "mz": rng.random(width),
        "formula": "C6H6",
        "hits": rng.integers(9, size=width),
    }.items():
        annotated.insert(pick(rng, 0, annotated.shape[1], rng.integers(n)), name, cells)
    for layout in (data, turned, annotated):
        shuffled = sheet.sample(frac=1, random_state=rng)[rng.permutation(sheet.columns)]
        sep = pick(rng, ",", "\t", ";")
        table = read(layout.to_csv(sep=sep), labels=shuffled, transpose=pick(rng, False, layout is not data))
        np.testing.assert_array_equal(table.X, X)
        assert table.features == tuple(data.columns)
        assert table.classes[table.y].tolist() == sheet.kind.tolist()
        assert table.samples.names.tolist() == ids
        assert table.samples.batches.tolist() == sheet.batch.astype(str).tolist()
        assert table.groups is None


def structured_noise(rng):
    """Noise, sorted by class, with replicates or an order that would leak the label.

    Returns the table, and whether its ids could also be measurements or the names of independent samples.
    """
    subject = np.repeat(np.arange(60), pick(rng, 3, rng.integers(2, 5, size=60)))
    n, turn = len(subject), pd.Series(subject).groupby(subject).cumcount().to_numpy()
    X = rng.normal(size=(n, 6))
    name = pick(rng, "subject", "Patient ID", "cow", "tree", "no", "Probe", "t")
    orders = [
        np.arange(n) + rng.integers(500),
        np.sort(rng.choice(int(1.3 * n), n, replace=False)),
        np.arange(n) + 100 * (subject >= 30),
        np.where(rng.random(n) < 0.03, np.nan, np.arange(n)),
        45000 + subject * 3,
    ]
    ids = [
        subject + 1,
        rng.permutation(900)[subject],
        [f"u{k}" for k in subject],
        [f"u{k % 30}" for k in subject],
        [f"u{k}_{i}" for k, i in zip(subject, turn, strict=True)],
        [f"{k}{'abcd'[i]}" for k, i in zip(subject, turn, strict=True)],
    ]
    structure = pick(rng, "order", "ids", "ids", "copies")
    columns, has_ambiguous_ids = {}, False
    if structure == "order":
        columns[name] = pick(rng, *orders)
    elif structure == "ids":
        X, columns[name] = rng.normal(size=(60, 6))[subject] + 0.2 * X, pick(rng, *ids)
        is_repeated_text = isinstance(columns[name][0], str) and len(set(columns[name])) < n
        has_ambiguous_ids = not is_repeated_text
    else:
        X = X[subject]
    frame = pd.DataFrame(X.round(3)).add_prefix("f").assign(**columns, kind=np.where(subject < 30, "a", "b"))
    return pick(rng, frame, frame.sample(frac=1, random_state=rng)), has_ambiguous_ids


@pytest.mark.parametrize("seed", range(60))
def test_noise_reads_as_chance_or_asks(source, follow, seed):
    frame, has_ambiguous_ids = structured_noise(np.random.default_rng(seed))
    try:
        table = load(source(frame))
    except InputError:
        assert has_ambiguous_ids
        table = follow(source(frame), "subject", "group")  # the first setting that the question offers
    assert table.X.shape == (len(frame), 6)
    folds = StratifiedKFold(shuffle=True, random_state=0) if table.groups is None else GroupKFold()
    for model in (KNeighborsClassifier(1), DecisionTreeClassifier(random_state=0)):
        pipeline = make_pipeline(StandardScaler(), model)
        # With 60 subjects, chance stays below 75%. A leak gives over 90%.
        assert cross_val_score(pipeline, table.X, table.y, groups=table.groups, cv=folds).mean() < 0.75


@pytest.mark.parametrize("seed", range(30))
def test_real_counts_and_ratings_stay_features(read, seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(12, 120)
    y = pick(rng, np.sort, np.array)(np.arange(n) % rng.integers(2, 4))
    level = rng.normal(size=n) + pick(rng, 0, 1, 4) * y
    columns = {
        "rating": np.clip(level + rng.normal(size=n) + 3, 1, 7).round(),
        "count": rng.poisson(np.exp(level / 3 + 2)),
        "age": rng.integers(18, 90, size=n),
        "area": rng.lognormal(10, 1, size=n).round(),
        "level": level.round(2),
    }
    table = read(pd.DataFrame(columns).assign(kind=y))
    assert (table.X.shape, table.groups) == ((n, 5), None)
