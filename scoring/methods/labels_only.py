"""A control that sees no genomic data: a gene's known terms vote for the terms that they occur with."""

from scoring.built.datasets import read_labels
from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.methods.features import inverse, scale_rows


def predict(release: Release) -> Floats:
    """The mean, over a gene's released terms s, of the share of s's genes that have the term."""
    labels = read_labels(release)
    follows = scale_rows((labels.T @ labels).tocsr(), inverse(labels.sum(axis=0)))
    scores: Floats = (scale_rows(labels, inverse(labels.sum(axis=1))) @ follows).toarray().clip(0, 1)
    return scores
