# Median 0 and interquartile range 1.
robust:
  _target_: sklearn.preprocessing.RobustScaler
