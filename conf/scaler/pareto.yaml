# Centred, over the square root of the standard deviation.
pareto:
  _target_: dimred.ParetoScaler
