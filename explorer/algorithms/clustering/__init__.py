"""Grouping vectors, and scoring and comparing the groups."""
