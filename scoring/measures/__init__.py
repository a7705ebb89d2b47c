"""From a score matrix and an evaluation set to numbers."""
