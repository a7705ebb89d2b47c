"""Gold standards and their analyses."""
