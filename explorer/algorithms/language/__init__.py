"""N-gram language models, held in sorted arrays."""
