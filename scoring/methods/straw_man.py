"""MouseFunc's straw man: Bernoulli naive Bayes with add-one smoothing on all property data sets."""

import numpy as np

from scoring.built.datasets import read_labels
from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.methods.features import all_properties, into_unit_interval
from scoring.threads import threaded_map

TERMS_AT_ONCE = 128


def predict(release: Release) -> Floats:
    features = all_properties(release)
    training, labels = features[release.training_genes], read_labels(release)[release.training_genes].tocsc()
    carriers: Floats = training.sum(axis=0)[:, None]

    def scores(start: int) -> Floats:
        known = labels[:, start : start + TERMS_AT_ONCE]
        positives: Floats = known.sum(axis=0)
        negatives = len(release.training_genes) - positives
        together = (training.T @ known).toarray()
        if_positive = (together + 1) / (positives + 2)
        if_negative = (carriers - together + 1) / (negatives + 2)
        absent = np.log1p(-if_positive) - np.log1p(-if_negative)
        present = np.log(if_positive / if_negative)
        prior = np.log(positives / np.maximum(negatives, 1))
        return into_unit_interval(features @ (present - absent) + absent.sum(axis=0) + prior)

    return np.hstack(list(threaded_map(scores, range(0, len(release.terms), TERMS_AT_ONCE))))
