"""Martinez and Kak (2001) found that PCA can beat LDA on small training sets. Does it, on the ORL faces?

    python experiments/faces.py orl_faces.npz

The file holds X (400 images, flattened) and y. Each reducer keeps all its components, the classifier
is one nearest neighbour, and each figure is the mean over 20 random splits.
"""

import sys

import numpy as np
import pandas as pd

import dimred

SPLITS = 20


def accuracies(path: str, images: int, seed: int) -> pd.Series:
    study = dimred.compare(
        path,
        cv="holdout",
        test_size=round(1 - images / 10, 1),
        seed=seed,
        scaler="none",
        reducer=["pca", "lda_fisher", "lda"],
        n_components=[39, 1 - 1e-12],
        classifier={"knn": {"n_neighbors": 1}},
        verdict=False,
    )
    assert study.scores["n_train"].eq(40 * images).all()
    cells = study.summary.set_index(["reducer", "n_components"])["accuracy"] * 100
    return pd.Series(
        {
            "pca, 39": cells["pca", 39],
            "pca, all": cells["pca", 1 - 1e-12],
            "lda_fisher": cells["lda_fisher", 39],
            "lda": cells["lda", 39],
        }
    )


if __name__ == "__main__":
    print("Published: PCA can beat LDA when there are few training images a person.\nMeasured accuracy (%):")
    rows = {}
    for images in 2, 3, 5, 8:
        runs = pd.DataFrame([accuracies(sys.argv[1], images, seed) for seed in range(SPLITS)])
        ahead = {
            f"pca ahead of {name}": f"{np.sum(runs['pca, all'] > runs[name])} of {SPLITS}"
            for name in ("lda_fisher", "lda")
        }
        rows[images] = {**runs.mean().round(1), **ahead}
    print(pd.DataFrame(rows).T.rename_axis("images a person").to_string())
