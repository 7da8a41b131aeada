# The nearest class mean.
centroid:
  _target_: sklearn.neighbors.NearestCentroid
