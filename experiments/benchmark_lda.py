"""The default LDA beside scikit-learn's two, on real tables.

    python experiments/benchmark_lda.py DATA_FOLDER

Each classifies standardised columns, over the same 5 x 5 folds (of whole groups where there are any).
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from dimred import FisherLDA
from dimred.data import Table, load
from dimred.settings import Read, Source


def sources(folder: Path) -> list[Source]:
    tables: dict[str, dict] = {
        "wine.data": {"target": 0},
        "vowel.train": {"target": "y"},
        "winequality-red.csv": {"target": "quality"},
        "penguins.csv": {"target": "species", "drop": ("year",)},
        "breast-cancer-wisconsin.data": {"target": 10, "drop": (0,)},
        "wdbc_kaggle_data.csv": {"target": "diagnosis"},
        "seeds_dataset.txt": {"target": 7},
        "glass.data": {"target": 10},
        "parkinsons.data": {"target": "status", "group": "name", "group_pattern": r"(.*)_\d+"},
        "FTIR_Spectra_olive_oils.csv": {"target": 2, "group": 0, "read": Read(transpose=True)},
        "Khan_xtrain.csv": {"labels": str(folder / "Khan_ytrain.csv")},
        "Raisin_Dataset.xlsx": {"target": "Class"},
        "segment.arff": {"target": "class"},
        "orl_faces.npz": {},
    }
    return [Source(str(folder / name), **settings) for name, settings in tables.items()]


def accuracies(table: Table) -> pd.Series:
    splitter, rows = StratifiedKFold if table.groups is None else StratifiedGroupKFold, []
    for seed in range(5):
        for train, test in splitter(5, shuffle=True, random_state=seed).split(table.X, table.y, table.groups):
            prepare = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
            X, y = prepare.fit_transform(table.X[train]), table.y[train]
            models = {
                "dimred": FisherLDA().fit(X, y, None if table.groups is None else table.groups[train]),
                "svd": LinearDiscriminantAnalysis().fit(X, y),
                "ledoit_wolf": LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto").fit(X, y),
            }
            held = prepare.transform(table.X[test]), table.y[test]
            rows.append({name: 100 * model.score(*held) for name, model in models.items()})
    return pd.DataFrame(rows).mean()


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    tables = map(load, sources(Path(sys.argv[1])))
    result = pd.DataFrame({table.name: accuracies(table) for table in tables}).T
    result["lead"] = result["dimred"] - np.maximum(result["svd"], result["ledoit_wolf"])
    print(result.round(1).to_string())
