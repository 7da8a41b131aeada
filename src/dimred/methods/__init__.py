"""Scalers, reducers, classifiers and geometry: arrays in, arrays out."""
