# The training range becomes 0 to 1.
minmax:
  _target_: sklearn.preprocessing.MinMaxScaler
