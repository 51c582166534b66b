"""Chapters, acts and scenes, from headings that a file marks or that plain text spells."""
