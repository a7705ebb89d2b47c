"""Read a challenge's source files, and tie their rows to genes."""
