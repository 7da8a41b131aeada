# Mean 0 and variance 1.
standard:
  _target_: sklearn.preprocessing.StandardScaler
