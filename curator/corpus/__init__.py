"""Articles and their mentions."""
