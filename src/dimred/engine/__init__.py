"""Plan the grid, make folds, evaluate them and spread them over workers."""
