"""Files to documents, and tables to files."""
