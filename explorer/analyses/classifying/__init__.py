"""Classifiers: their features, training, evaluation and use."""
