# A logarithm that also takes zeros and negative values.
log:
  _target_: dimred.LogScaler
