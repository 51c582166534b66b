"""Between reading and indexing: joining metadata, cleaning and splitting."""
