"""Arrays in, arrays out: no corpus, no files, no Qt."""
