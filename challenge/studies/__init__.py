"""Gold standards that grow, and their analyses."""
