"""A corpus and its work as one file. docs/storage.md lists its members."""
