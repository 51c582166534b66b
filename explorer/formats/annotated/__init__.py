"""Text that comes with its own tokens, sentences and tags."""
