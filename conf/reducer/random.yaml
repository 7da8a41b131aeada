# A Gaussian random projection: the floor that any reducer should beat.
random:
  _target_: sklearn.random_projection.GaussianRandomProjection
