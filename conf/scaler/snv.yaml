# Each row to mean 0 and standard deviation 1, for spectra.
snv:
  _target_: dimred.SNVScaler
