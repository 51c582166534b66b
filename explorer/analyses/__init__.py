"""The questions that a user can ask of a corpus, a module for each."""
