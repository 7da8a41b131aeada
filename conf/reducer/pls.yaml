# PLS-DA scores.
pls:
  _target_: dimred.PLSDA
