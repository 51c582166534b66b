"""The Corpus Query Language: its syntax, and matching it against an index."""
