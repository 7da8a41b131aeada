# scikit-learn's PCA. Its default solver may be approximate, or wrong on a large offset.
pca_sklearn:
  _target_: sklearn.decomposition.PCA
  svd_solver: full
  whiten: false
