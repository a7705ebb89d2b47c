"""One ranked list under one version of a standard. Ties count as the mean over their orderings."""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.core.arrays import Floats, Pairs
from scoring.core.sets import EvaluationSet, SetKind
from scoring.core.version_labels import VersionLabels
from scoring.measures.names import MEASURES
from scoring.measures.per_term.precision import precisions
from scoring.measures.per_term.results import measure


def levels(ranking: Mapping[str, float], genes: Sequence[str]) -> Floats:
    """The order of the scores as 1, 2, 3…, which leaves 0 for the unlisted genes, below any real number."""
    scores = np.array([ranking.get(gene, -np.inf) for gene in genes])
    return np.where(np.isfinite(scores), np.unique(scores, return_inverse=True)[1] + 1.0, 0.0)


def measures(scores: Floats, labels: VersionLabels) -> dict[str, float]:
    """By the leaderboards' own scorer."""
    positives = np.flatnonzero(labels.positive)
    judged = np.flatnonzero(labels.positive | labels.negative)
    truth = EvaluationSet("", SetKind.STANDARD, judged, Pairs.of(positives, np.zeros(len(positives))))
    values = measure(scores[:, None], np.ones(1, bool), truth).measures[:, 0]
    return dict(zip(MEASURES, values.tolist(), strict=True))


def precision_curve(scores: Floats, labels: VersionLabels) -> Floats:
    """The precision at the first, second, third… positive. Its mean is the AUPRC."""
    positives, negatives = np.sort(-scores[labels.positive]), np.sort(-scores[labels.negative])
    above = negatives.searchsorted(positives)
    precision: Floats = precisions(above[None], (negatives.searchsorted(positives, "right") - above)[None])[0]
    return precision
