"""Every estimator that `dimred` exports follows scikit-learn's conventions."""

import pytest
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator
from support import ROOT

import dimred

ESTIMATOR_CLASSES = [
    member
    for member in (getattr(dimred, name) for name in dir(dimred))
    if isinstance(member, type) and issubclass(member, BaseEstimator)
]
REQUIRED_PARAMS = {
    dimred.EqualPriors: {"estimator": LogisticRegression()},
    dimred.SavitzkyGolay: {"window": 1, "order": 0, "derivative": 0},  # the checks' tables are that narrow
}
VARIANTS = [
    dimred.AnovaFilter(k=2),
    dimred.AutoLogisticRegression(C="auto"),
    dimred.EigenPCA(whiten=True),
    dimred.FisherLDA(shrinkage=None),
    dimred.VarianceFilter(k=2),
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "estimator",
    [cls(**REQUIRED_PARAMS.get(cls, {})) for cls in ESTIMATOR_CLASSES] + VARIANTS,
    ids=repr,
)
def test_estimator_passes_check_estimator(estimator):
    results = check_estimator(estimator, on_fail=None)
    failures = {
        result["check_name"]: result["exception"] for result in results if result["status"] == "failed"
    }
    assert failures == {}


def test_docs_list_every_estimator():
    page = (ROOT / "docs/python.md").read_text()
    assert [cls.__name__ for cls in ESTIMATOR_CLASSES if f"`{cls.__name__}(" not in page] == []
