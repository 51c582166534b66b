"""spaCy pipelines and NLTK grammars, on the corpus's own tokens."""
