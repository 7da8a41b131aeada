import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import SVC
from support import ROOT, blobs
from yaml import safe_load

from dimred.errors import InputError
from dimred.methods.build import build
from dimred.methods.classifiers.balance import balanced


@pytest.mark.parametrize(
    "path", sorted((ROOT / "conf/classifier").glob("*.yaml")), ids=lambda path: path.stem
)
def test_every_built_in_classifier_finds_the_rare_class(path):
    rng = np.random.default_rng(0)
    y = (np.arange(3000) % 10 == 0).astype(int)
    X = rng.normal(size=(3000, 2)) + 0.8 * y[:, None]
    spec = safe_load(path.read_text(encoding="utf-8"))[path.stem]
    model = balanced(build("classifier", path.stem, spec, 0), spec.get("_balance_")).fit(X[:600], y[:600])
    assert balanced_accuracy_score(y[600:], model.predict(X[600:])) > 0.6  # unbalanced, none reaches 0.57


@pytest.mark.parametrize("model", [GaussianNB(), KNeighborsClassifier(weights="distance", p=1)])
def test_priors_divide_the_probabilities_by_the_class_shares(model):
    X, y = blobs(classes=4)
    y = np.minimum(y, 2)
    expected = model.fit(X, y).predict_proba(X + 0.5) / np.bincount(y)
    fitted = balanced(model, "priors").fit(X, y)
    np.testing.assert_allclose(fitted.predict_proba(X + 0.5), expected / expected.sum(axis=1, keepdims=True))
    np.testing.assert_array_equal(fitted.predict(X + 0.5), expected.argmax(axis=1))


@pytest.mark.parametrize(
    ("model", "how"),
    [
        (SVC(), None),
        (LogisticRegression(class_weight={0: 2}), "class_weight"),
        (GaussianNB(priors=[0.9, 0.1]), "priors"),
        (RandomForestClassifier(class_weight="balanced"), "priors"),
    ],
)
def test_a_plug_in_and_the_users_own_weights_are_left_alone(model, how):
    assert balanced(model, how) is model


@pytest.mark.parametrize(
    ("model", "how"), [(SVC(), "priors"), (NearestCentroid(priors=None), "class_weight"), (SVC(), "smote")]
)
def test_a_marker_that_cannot_work_is_refused(model, how):
    with pytest.raises(InputError, match="_balance_"):
        balanced(model, how)
