"""What holds for every built-in step."""

import numpy as np
import pandas as pd
import pytest
import yaml
from reference_steps import STEPS, spectra
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler
from support import ROOT

import dimred
from dimred.methods.build import build
from dimred.methods.preprocessing.impute import MedianImputer
from dimred.methods.preprocessing.traits import step_traits
from dimred.methods.sample import Sample

NAMES = sorted(path.stem for path in ROOT.glob("conf/scaler/*.yaml") if path.stem != "none")
X, y = spectra()
TRAIN, LABELS, NEW = X[:36], y[:36], X[36:]


def step(name):
    return build("scaler", name, yaml.safe_load((ROOT / f"conf/scaler/{name}.yaml").read_text())[name], 0)


@pytest.mark.parametrize("name", NAMES)
def test_new_rows_follow_the_definition(name):
    before = X.copy()
    ours = step(name).fit(TRAIN, LABELS).transform(NEW)
    np.testing.assert_allclose(ours, STEPS[name](TRAIN, LABELS, NEW), atol=1e-11)
    np.testing.assert_array_equal(X, before)


@pytest.mark.parametrize("name", NAMES)
def test_public_state_is_all_that_a_stored_step_needs(name):
    fitted, rebuilt = step(name).fit(TRAIN, LABELS), step(name)
    assert step_traits(fitted).storable
    for attribute, value in vars(fitted).items():
        if attribute.endswith("_"):
            assert np.asarray(value).dtype != object
            setattr(rebuilt, attribute, value)
    np.testing.assert_array_equal(rebuilt.transform(NEW), fitted.transform(NEW))


@pytest.mark.parametrize("name", NAMES)
def test_only_a_step_that_ignores_labels_is_declared_to(name):
    real, shuffled = (step(name).fit_transform(X, labels) for labels in (y, np.sort(y)))
    assert np.array_equal(real, shuffled) == step_traits(step(name)).label_free


@pytest.mark.parametrize("name", ["standard", "minmax", "robust", "pareto"])
def test_the_shortcut_is_the_estimator(name):
    known, rebuilt = step_traits(step(name)), step(name)
    offset, scale = known.affine(Sample(TRAIN))
    vars(rebuilt).update(known.affine_state(offset, scale))
    expected = step(name).fit(TRAIN).transform(NEW)
    np.testing.assert_allclose((NEW - offset) / scale, expected, atol=1e-12)
    np.testing.assert_allclose(rebuilt.transform(NEW), expected, atol=1e-12)


def test_other_parameters_lose_the_shortcut():
    assert step_traits(StandardScaler(with_mean=False)).affine is None


@pytest.mark.parametrize("name", NAMES)
def test_pandas_output_carries_the_names(name):
    frame = pd.DataFrame(X).add_prefix("nm")
    result = step(name).set_output(transform="pandas").fit_transform(frame, y)
    if step_traits(step(name)).selects:
        pd.testing.assert_frame_equal(result, frame[result.columns])
    else:
        assert list(result) == list(frame)


@pytest.mark.parametrize("name", NAMES)
def test_an_empty_row_and_an_empty_column_stay_finite(name):
    holed = X.copy()
    holed[0], holed[:, 3] = 0, 0
    assert np.isfinite(step(name).fit_transform(holed, y)).all()


@pytest.mark.parametrize(
    ("target", "params", "message"),
    [
        ("SavitzkyGolay", {"window": 10}, "odd"),
        ("SavitzkyGolay", {"window": 5.5}, "whole number"),
        ("SavitzkyGolay", {"window": 3, "order": 3}, "below the window"),
        ("SavitzkyGolay", {"derivative": 3}, "at most the order"),
        ("AnovaFilter", {"k": 0}, "from 1"),
        ("VarianceFilter", {"k": 0.5}, "from 1"),
        ("CLRScaler", {"pseudocount": 0}, "above 0"),
    ],
)
def test_a_bad_parameter_is_refused_before_any_fit(target, params, message):
    with pytest.raises(dimred.InputError, match=message):
        build("scaler", "mine", {"_target_": f"dimred.{target}", **params}, 0)


def test_the_imputer_fills_as_scikit_learns():
    holed = np.where(np.random.default_rng(0).random(X.shape) < 0.3, np.nan, X)
    holed[:, 1] = np.nan
    expected = SimpleImputer(strategy="median", keep_empty_features=True).fit_transform(holed)
    np.testing.assert_allclose(MedianImputer().fit_transform(holed), expected)
