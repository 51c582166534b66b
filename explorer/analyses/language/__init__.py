"""Language models: scoring, predicting and evaluating."""
