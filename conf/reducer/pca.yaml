# Exact PCA by eigen-decomposition.
pca:
  _target_: dimred.EigenPCA
  whiten: false
