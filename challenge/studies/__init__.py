"""Gold standards that grow, and how far rankings can be trusted under them."""
