"""Matching a new reading of the sources to the known documents, one to one.

docs/storage.md states the rules.
"""
