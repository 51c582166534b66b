"""Tests and intervals in which the unit is the sample, and not the token."""
