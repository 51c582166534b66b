"""A small feed-forward network on NumPy."""
