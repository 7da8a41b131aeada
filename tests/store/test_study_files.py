"""A stored study comes back whole, in every format version, or says why not."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import plugins
import pytest
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score
from support import blobs, study_json

import dimred

FIXTURE = Path(__file__).parent / "version_1"
QUICK = {"repeats": 1, "folds": 2, "verdict": False, "report": False, "n_jobs": 1}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    X, y = blobs()
    frame = pd.DataFrame(X).add_prefix("x").assign(sample=[f"={chr(65 + i % 26)}β{i}" for i in range(90)])
    folder = tmp_path_factory.mktemp("study")
    return dimred.compare(frame, y, repeats=2, report=False, out=folder), folder


def test_a_loaded_study_is_the_one_that_was_made(stored):
    study, folder = stored
    loaded = dimred.load(folder)
    assert loaded.results.findings == study.results.findings
    for name in "predictions", "estimates", "by_class", "geometry":
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(study, name))
    pd.testing.assert_frame_equal(loaded.importance("pca"), study.importance("pca"))


def test_a_spreadsheet_opens_the_predictions_with_names_as_text(stored):
    study, folder = stored
    assert (folder / "predictions.csv").read_bytes().startswith("\ufeff".encode())
    written = pd.read_csv(folder / "predictions.csv")
    assert list(written) == list(study.predictions)
    assert list(written["sample"]) == list("'" + study.predictions["sample"])
    np.testing.assert_allclose(
        written.filter(like="probability"), study.predictions.filter(like="probability")
    )


def resaved(path):
    """As a German spreadsheet would."""
    pd.read_csv(path).to_csv(path, sep=";", decimal=",", index=False)


def edited(change):
    def edit(path):
        tree = json.loads(path.read_text())
        change(tree)
        path.write_text(json.dumps(tree))

    return edit


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("scores.csv", resaved),
        ("summary.csv", resaved),
        ("summary.csv", lambda path: path.write_text(path.read_text().splitlines()[0])),
        ("folds.csv", lambda path: path.write_bytes(path.read_text().encode("utf-16"))),
        ("study.json", lambda path: path.write_text("[]")),
        ("study.json", edited(lambda tree: tree["verdict"][0].update(estimates="high"))),
        ("study.json", edited(lambda tree: tree["verdict"][0]["estimates"].pop("pca"))),
        ("study.json", edited(lambda tree: tree["runs"][0]["settings"].pop("metric"))),
        ("study.json", edited(lambda tree: tree.update(runs=[]))),
        ("details.json", edited(lambda tree: tree[0].pop("planes"))),
        ("models.json", edited(lambda tree: tree[0].update(run=7))),
        ("held_out.json", Path.unlink),
    ],
)
def test_an_edited_study_gets_a_message(stored, tmp_path, name, damage):
    damage(shutil.copytree(stored[1], tmp_path / "study") / name)
    with pytest.raises(dimred.InputError, match="damaged"):
        dimred.load(tmp_path / "study")


@pytest.mark.parametrize("file_name", ["summary.csv", "scores.csv", "folds.csv"])
@pytest.mark.parametrize("name", ["current", "version_1", "version_2", "scikit_learn_1_9/version_2"])
def test_truncated_table_is_refused(tmp_path, name, file_name):
    if name == "current":  # the summary ends in failures, for counts that `auto` might have omitted
        dimred.compare("iris", reducer="pca", classifier=plugins.FailsOnManyColumns(), out=tmp_path, **QUICK)
    else:
        shutil.copytree(FIXTURE.parent / name, tmp_path, dirs_exist_ok=True)
    dimred.load(tmp_path)
    content = (tmp_path / file_name).read_bytes()
    lines = content.splitlines(keepends=True)
    for truncated in b"", lines[0], b"".join(lines[: len(lines) // 2]), b"".join(lines[:-1]), content[:-2]:
        (tmp_path / file_name).write_bytes(truncated)
        with pytest.raises(dimred.InputError, match=rf"damaged: .*{file_name}"):
            dimred.load(tmp_path)


def test_tables_with_crlf_line_endings_open(tmp_path):
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    for path in tmp_path.glob("*.csv"):
        path.write_text(path.read_text(), newline="\r\n")
    assert dimred.load(tmp_path).scores.equals(dimred.load(FIXTURE).scores)


@pytest.mark.usefixtures("stub_figure_rendering")
def test_a_version_1_study_keeps_its_verdict_and_can_be_saved_in_the_new_format(tmp_path):
    old, (X, _) = study_json(FIXTURE)["verdict"][0], load_wine(return_X_y=True, as_frame=True)
    first = dimred.load(FIXTURE)
    again = dimred.load(first.save(tmp_path))
    for study in first, again:
        for field in "sentence", "outcome", "estimates", "difference", "p_value", "test":
            assert study.verdict[field] == old[field]
        assert (study.verdict.choice, study.verdict.at_risk) == ("lda", -old["interval"][0])
        assert study.predictions.empty
        assert list(study.importance("pca")[["PC1", "PC2"]].iloc[0]) == [0.144329, 0.483652]
    np.testing.assert_array_equal(again.pipeline().predict_proba(X), first.pipeline().predict_proba(X))


@pytest.mark.usefixtures("stub_figure_rendering")
def test_format_version_1_opens_whole(tmp_path):
    """The fixture is never made again: a later format adds its own."""
    study, (X, y) = dimred.load(FIXTURE), load_wine(return_X_y=True, as_frame=True)
    assert (len(study.scores), len(study.summary), study.verdict.outcome) == (15, 6, "undecided")
    assert len(study.verdict.permutations["lda"]["null"]) == 9
    right = {
        name: (study.pipeline(name).predict(X) == "class_" + y.astype(str)).sum() for name in ("pca", "lda")
    }
    assert right == {"pca": 172, "lda": 178}
    assert study.figure(study.figures()[0]).axes
    assert study.verdict.sentence in (study.save(tmp_path) / "report.md").read_text().replace("\\", "")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("study.json", '{"format_version": 3}', "version 3"),
        ("study.json", "{", "damaged"),
        ("models.npz", "", "damaged"),
    ],
)
def test_a_newer_or_damaged_study_is_refused(tmp_path, name, text, message):
    (shutil.copytree(FIXTURE, tmp_path / "study") / name).write_text(text)
    with pytest.raises(dimred.InputError, match=message):
        dimred.load(tmp_path / "study")


@pytest.mark.parametrize("name", ["=1+1", "'quoted", "NA", "007", "-5", "-x", "@a", "한글", 'a,b"c'])
def test_text_comes_back_unchanged_and_is_never_a_formula(tmp_path, name):
    study = dimred.compare(
        "iris",
        classifier={name: {"_target_": "sklearn.naive_bayes.GaussianNB"}},
        n_components=[1, 3, 0.9],
        **QUICK,
    )
    loaded = dimred.load(study.save(tmp_path))
    pd.testing.assert_frame_equal(loaded.scores, study.scores)
    pd.testing.assert_frame_equal(loaded.summary, study.summary)
    written = pd.read_csv(tmp_path / "scores.csv", dtype=str, keep_default_na=False)["classifier"][0]
    assert written == (f"'{name}" if name in ("=1+1", "'quoted", "-x", "@a") else name)


def test_tuned_values_that_are_not_numbers_come_back_as_they_were_shown(tmp_path):
    tune = {"reducer.pca.whiten": [True, False], "reducer.lda.shrinkage": [None, 0.5]}
    study = dimred.compare("iris", tune=tune, n_components=2, out=tmp_path, **QUICK | {"verdict": True})
    for name in "scores", "summary", "predictions":
        pd.testing.assert_frame_equal(getattr(dimred.load(tmp_path), name), getattr(study, name))


def test_format_version_2_opens_whole(tmp_path):
    """As version 1's, this fixture is never made again."""
    study, (X, y) = dimred.load(FIXTURE.with_name("version_2")), load_wine(return_X_y=True, as_frame=True)
    assert (len(study.scores), len(study.predictions), study.verdict.choice) == (48, 2 * 178, "lda")
    for reducer, predictions in study.predictions.groupby("reducer"):
        score = balanced_accuracy_score(predictions["truth"], predictions["predicted"])
        assert study.verdict.estimates[reducer] == pytest.approx(score)
        assert (study.pipeline(reducer).predict(X) == "class_" + y.astype(str)).mean() > 0.95
    assert set(study.summary["classifier.knn.n_neighbors"].dropna()) == {3, 5}
    assert list(study.importance("lda").index) == list(X)
    assert study.verdict.headline in (study.save(tmp_path) / "report.md").read_text()
