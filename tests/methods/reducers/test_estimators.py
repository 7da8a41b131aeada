import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from support import blobs

import dimred

REDUCERS = [dimred.EigenPCA, dimred.FisherLDA, dimred.PCALDA, dimred.PLSDA]


@pytest.mark.parametrize("kind", REDUCERS)
@pytest.mark.parametrize("count", [1, 2])
def test_names_widths_and_pandas_output_agree(kind, count):
    X, y = load_wine(return_X_y=True, as_frame=True)
    reducer = kind(n_components=count).set_output(transform="pandas").fit(X, y)
    scores = reducer.transform(X)
    assert list(scores) == list(reducer.get_feature_names_out())
    assert scores.shape[1] == len(reducer.components_) == reducer.n_components_ == count
    assert list(reducer.feature_names_in_) == list(X)


def test_lda_predicts_with_pandas_output_on():
    X, y = load_wine(return_X_y=True, as_frame=True)
    assert dimred.FisherLDA().set_output(transform="pandas").fit(X, y).score(X, y) > 0.98


def test_pca_lda_is_the_two_in_a_row():
    X, y = blobs(features=30, rows=45)
    ours = dimred.PCALDA(n_pca=8).fit_transform(X, y)
    theirs = make_pipeline(PCA(8, svd_solver="full"), LinearDiscriminantAnalysis()).fit_transform(X, y)
    np.testing.assert_allclose(
        np.abs(ours / ours.std(axis=0)), np.abs(theirs / theirs.std(axis=0)), atol=1e-8
    )
