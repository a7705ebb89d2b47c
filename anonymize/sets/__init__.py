"""What was known at the build, and the evaluation sets and gold standards derived from it."""
