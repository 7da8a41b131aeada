"""Published results beside ours.

    python experiments/published.py [vowel.train vowel.test]

Wine and Iris come with scikit-learn. The vowel files are those of The Elements of Statistical Learning.
"""

import sys

import numpy as np
from sklearn.datasets import load_iris

import dimred


def show(what: str, published: object, ours: object) -> None:
    print(f"{what}\n  published  {published}\n  dimred     {ours}")


def errors(study: dimred.Study) -> list[int]:
    wrong = (1 - study.scores["accuracy"]) * study.scores["n_test"]
    cells = wrong.groupby([study.scores["n_components"], study.scores["classifier"]], sort=False)
    return cells.sum().round().astype(int).tolist()


def wine() -> None:
    classifiers = {"gaussian": None, "qda": None, "knn": {"n_neighbors": 1}}
    study = dimred.compare(
        "wine", cv="loo", scaler="standard", reducer="none", classifier=classifiers, verdict=False
    )
    lda, qda, nearest = (178 - wrong for wrong in errors(study))
    show("Wine, leave-one-out, LDA (UCI notes)", "176 of 178", f"{lda} of 178")
    show("Wine, leave-one-out, QDA (UCI notes)", "177 of 178", f"{qda} of 178")
    show("Wine, leave-one-out, 1-NN (UCI notes)", "96.1%", f"{nearest / 178:.1%}, as in scikit-learn")


def iris() -> None:
    lda = dimred.FisherLDA(shrinkage=None).fit(*load_iris(return_X_y=True))
    first = lda.components_[0] * np.sign(lda.components_[0, 0])
    show("Iris, LD1 (R's MASS)", [0.8293776, 1.5344731, -2.2012117, -2.8104603], first.round(7).tolist())
    show(
        "Iris, proportion of trace (R's MASS)",
        [0.9912, 0.0088],
        lda.explained_variance_ratio_.round(4).tolist(),
    )


def vowels(train: str, test: str) -> None:
    settings = {"target": "y", "test_data": test, "scaler": "none", "verdict": False}
    reduced = dimred.compare(train, reducer="lda_fisher", classifier="centroid", **settings)
    published = [323, 227, 229, 236, 238, 256, 256, 257, 255, 257]
    show("Vowels, errors of 462 for LDA with 1 to 10 components", published, errors(reduced))
    show(
        "Vowels, errors of 462 for QDA",
        244,
        *errors(dimred.compare(train, reducer="none", classifier="qda", **settings)),
    )


if __name__ == "__main__":
    wine()
    iris()
    if len(sys.argv) == 3:
        vowels(*sys.argv[1:])
