"""MouseFunc's straw man: Bernoulli naive Bayes on all property data sets."""

import numpy as np

from scoring.built.datasets import names_of_kind, read_labels, read_properties
from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.methods.features import into_unit_interval, side_by_side
from scoring.methods.settings import check_number
from scoring.threads import threaded_map

TERMS_AT_ONCE = 128


def predict(release: Release, *, smoothing: float = 1.0) -> Floats:
    """Each term's log-odds, squeezed into the unit interval.

    Args:
        smoothing: Added to the count of genes with, and of those without, each property.
    """
    check_number("smoothing", smoothing)
    features = side_by_side(release, [read_properties(release, name) for name in names_of_kind(release, "properties")])
    training, labels = features[release.training_genes], read_labels(release)[release.training_genes].tocsc()
    carriers: Floats = training.sum(axis=0)[:, None]

    def scores(start: int) -> Floats:
        known = labels[:, start : start + TERMS_AT_ONCE]
        positives: Floats = known.sum(axis=0)
        negatives = len(release.training_genes) - positives
        together = (training.T @ known).toarray()
        if_positive = (together + smoothing) / (positives + 2 * smoothing)
        if_negative = (carriers - together + smoothing) / (negatives + 2 * smoothing)
        absent = np.log1p(-if_positive) - np.log1p(-if_negative)
        present = np.log(if_positive / if_negative)
        # Cross-validation can hide all of a term's genes.
        prior = np.log(np.maximum(positives, 1) / np.maximum(negatives, 1))
        return into_unit_interval(features @ (present - absent) + absent.sum(axis=0) + prior)

    return np.hstack(list(threaded_map(scores, range(0, len(release.terms), TERMS_AT_ONCE))))
