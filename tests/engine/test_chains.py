"""Whole studies of chains, against the steps' definitions and plain scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from reference_steps import STEPS, apply_chain, spectra
from scipy.signal import savgol_filter
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import dimred
from dimred import predict

CHAINS = [
    "snv+savgol",
    "msc+savgol+standard",
    "pqn+log+pareto",
    "sum+clr+anova+robust",
    "variance+standard+anova",
    "pareto+minmax",
]
QUICK = {"folds": 3, "repeats": 1, "n_components": 2, "report": False, "n_jobs": 1}
PLAIN_LOGREG = {"classifier": {"logreg": {"C": 1}}, "balance": False}
AXIS = [str(nm) for nm in range(900, 1940, 2)]
ALL, LABELS = spectra(rows=60)
X, y, NEW = ALL[:48], LABELS[:48], ALL[48:]


def probabilities(train, labels, new, reducer="pca"):
    if reducer == "pca":
        fitted = PCA(2, svd_solver="full").fit(train)
    else:
        fitted = PLSRegression(2, scale=False).fit(train, np.eye(3)[labels])
    model = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(fitted.transform(train), labels)
    return model.predict_proba(fitted.transform(new))


def folds():
    return RepeatedStratifiedKFold(n_splits=3, n_repeats=1, random_state=0).split(X, y)


def assert_same_probabilities(ours, expected):
    """Relative to how far they are from a third, since some chains leave tiny scores."""
    np.testing.assert_allclose(ours, expected, rtol=0, atol=2e-3 * np.abs(expected - 1 / 3).max())


@pytest.mark.parametrize("chain", [*STEPS, *CHAINS])
def test_held_out_probabilities_are_the_definitions_in_every_fold(chain):
    study = dimred.compare(X, y, scaler=chain, reducer=["pca", "pls"], **PLAIN_LOGREG, **QUICK)
    for reducer, held_out in study.predictions.groupby("reducer"):
        ours = held_out.set_index("row").filter(like="probability_")
        for train, test in folds():
            rows, new = apply_chain(chain, X[train], y[train], X[test])
            assert_same_probabilities(ours.loc[test], probabilities(rows, y[train], new, reducer))


def test_chains_that_share_their_start_score_as_they_do_alone():
    chains = ["snv", "snv+savgol", "snv+savgol+standard", "snv+standard", "snv+anova", "snv+anova+pareto"]
    settings = {"reducer": "pca", "classifier": "gaussian", "verdict": False, **QUICK}
    scores = dimred.compare(X, y, scaler=chains, **settings).scores
    for chain in chains:
        expected = []
        for train, test in folds():
            rows, new = apply_chain(chain, X[train], y[train], X[test])
            model = make_pipeline(PCA(2, svd_solver="full"), LinearDiscriminantAnalysis(priors=[1 / 3] * 3))
            expected.append(model.fit(rows, y[train]).score(new, y[test]))
        np.testing.assert_allclose(scores[scores["scaler"] == chain]["accuracy"], expected, err_msg=chain)


class CountsFits(TransformerMixin, BaseEstimator):
    fits = 0

    def fit(self, X, y=None):
        CountsFits.fits += 1
        return self

    def transform(self, X):
        return X


def test_a_common_start_is_fitted_once_a_fold(tmp_path):
    (tmp_path / "scaler").mkdir()
    (tmp_path / "scaler/counted.yaml").write_text(f"_target_: {__name__}.CountsFits")

    def fits(chains, **settings):
        CountsFits.fits = 0
        dimred.compare(X, y, scaler=chains, reducer="pca", config_dir=tmp_path, verdict=False, **settings)
        return CountsFits.fits

    chains = ["counted+snv", "counted+msc", "counted+snv+standard"]
    assert fits(chains, **QUICK | {"repeats": 2}) - fits(chains, **QUICK) == 3


@pytest.mark.parametrize("chain", CHAINS)
def test_a_stored_chain_predicts_as_its_definition(tmp_path, chain):
    study = dimred.compare(X, y, scaler=chain, reducer="pca", verdict=False, **PLAIN_LOGREG, **QUICK)
    pipeline = dimred.load(study.save(tmp_path)).pipeline()
    rows, new = apply_chain(chain, X, y, NEW)
    assert_same_probabilities(pipeline.predict_proba(NEW), probabilities(rows, y, new))
    assert "rows" not in {name.split(".")[-1].split("/")[-1] for name in np.load(tmp_path / "models.npz")}


def test_the_commands_carry_a_chains_parameters_and_the_gaps_of_its_axis(main, tmp_path):
    pd.DataFrame(X, columns=AXIS).assign(label=y).to_csv(tmp_path / "train.csv", index=False)
    pd.DataFrame(NEW, columns=AXIS).iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    main(
        *["data=train.csv", "features=[900:1098,1300:1698]", "out=study", "report=false", "n_jobs=1"],
        *["scaler=savgol+standard", "scaler.savgol.window=21", "scaler.savgol.derivative=2"],
        *["reducer=pca", "n_components=2", "classifier=logreg", "classifier.logreg.C=1", "verdict=false"],
    )
    predict.main(["study", "new.csv", "--out", "predicted.csv"])

    filtered = np.hstack([savgol_filter(part, 21, 2, 2) for part in (ALL[:, :100], ALL[:, 200:400])])
    rows, new = apply_chain("standard", filtered[:48], y, filtered[48:])
    ours = pd.read_csv(tmp_path / "predicted.csv").filter(like="probability_")
    assert_same_probabilities(ours, probabilities(rows, y, new))


def test_a_plug_in_in_the_middle_of_a_chain_is_stored_on_trust(tmp_path):
    (tmp_path / "scaler").mkdir()
    (tmp_path / "scaler/top.yaml").write_text("_target_: sklearn.feature_selection.SelectKBest\nk: 50")
    settings = {"reducer": "pca", "config_dir": tmp_path, "verdict": False, **PLAIN_LOGREG, **QUICK}
    study = dimred.load(dimred.compare(X, y, scaler="msc+top+pareto", **settings).save(tmp_path / "study"))
    with pytest.raises(dimred.InputError, match="trust"):
        study.pipeline()
    rows, new = apply_chain("msc+anova+pareto", X, y, NEW)
    assert_same_probabilities(study.pipeline(trust=True).predict_proba(NEW), probabilities(rows, y, new))


def test_a_hand_written_pipeline_reports_the_width_that_it_leaves():
    mine = make_pipeline(FunctionTransformer(np.log), SelectKBest(k=7))
    study = dimred.compare(X, y, scaler={"mine": mine}, reducer="none", verdict=False, **QUICK)
    assert set(study.summary["n_components"]) == {7}


def test_noise_filtered_inside_the_folds_reads_as_chance():
    noise, labels = np.random.default_rng(0).normal(size=(60, 5000)), np.arange(60) % 2
    settings = {"reducer": "lda", "classifier": "centroid", **QUICK, "n_components": 1, "repeats": 3}

    def accuracy(table, scaler):
        held_out = dimred.compare(table, labels, scaler=scaler, **settings).predictions
        return (held_out["truth"] == held_out["predicted"]).mean()

    assert accuracy(noise, "anova+standard") < 0.65
    assert accuracy(SelectKBest(k=50).fit_transform(noise, labels), "standard") > 0.95


@pytest.mark.parametrize(
    ("chain", "message"), [("savgol", "ordered axis"), ("standard+log", "standard leaves negative")]
)
def test_a_senseless_chain_stops_the_study(chain, message):
    with pytest.raises(dimred.InputError, match=message):
        dimred.compare("wine", scaler=["standard", chain], **QUICK)


@pytest.mark.parametrize("preset", ["spectra", "metabolomics", "expression", "microbiome"])
def test_every_candidate_of_a_preset_runs(preset):
    table = X if preset == "spectra" else np.random.default_rng(0).poisson(X)  # counts, with many zeros
    summary = dimred.compare(table, y, experiment=preset, verdict=False, **QUICK).summary
    assert set(summary["reducer"]) == {"pca", "lda", "pls"}
    assert set(summary["status"]) == {"ok"}
    assert any("+" in chain for chain in summary["scaler"])
