"""The engine under every query: it finds patterns of tokens, starting from their rarest part."""
