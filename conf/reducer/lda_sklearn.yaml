# scikit-learn's LDA.
lda_sklearn:
  _target_: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
  solver: svd
  shrinkage: null
