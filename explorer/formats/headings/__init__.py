"""Chapters, acts and scenes, found by their headings in plain text."""
