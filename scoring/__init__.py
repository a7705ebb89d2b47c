"""File formats, evaluation sets, measures, comparisons and the shipped methods."""
