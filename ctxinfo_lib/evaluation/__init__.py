"""Folds, metrics, intervals, attention ranks and word similarity."""
