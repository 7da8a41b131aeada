# No reduction: the baseline.
none: {}
