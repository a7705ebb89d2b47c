"""One ranked list under one version of a standard. Ties count as the mean over their orderings."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csr_array

from scoring.arrays import Bools, Floats, Ints, Pairs
from scoring.evaluation import ties
from scoring.evaluation.measures import measure
from scoring.evaluation.names import MEASURES
from scoring.evaluation.sets import EvaluationSet, Kind
from scoring.standards.standard import Version


class Labels(NamedTuple):
    positive: Bools
    negative: Bools

    @classmethod
    def of(cls, version: Version, genes: Sequence[str]) -> Labels:
        return cls(*(np.array([gene in side for gene in genes]) for side in (version.positives, version.negatives)))


def levels(ranking: Mapping[str, float], genes: Sequence[str]) -> Floats:
    """The order of the scores as 1, 2, 3…, which leaves 0 for the unlisted genes, below any real number."""
    scores = np.array([ranking.get(gene, -np.inf) for gene in genes])
    return np.where(np.isfinite(scores), np.unique(scores, return_inverse=True)[1] + 1.0, 0.0)


def measures(scores: Floats, labels: Labels) -> dict[str, float]:
    """By the leaderboards' own scorer."""
    positives = np.flatnonzero(labels.positive)
    judged = np.flatnonzero(labels.positive | labels.negative)
    truth = EvaluationSet("", Kind.STANDARD, judged, Pairs.of(positives, np.zeros(len(positives))))
    values = measure(scores[:, None], np.ones(1, bool), truth).measures[:, 0]
    return dict(zip(MEASURES, values.tolist(), strict=True))


def precision_curve(scores: Floats, labels: Labels) -> Floats:
    """The precision at the first, second, third… positive. Its mean is the AUPRC."""
    positives, negatives = np.sort(-scores[labels.positive]), np.sort(-scores[labels.negative])
    above = negatives.searchsorted(positives)
    precision: Floats = precisions(above[None], (negatives.searchsorted(positives, "right") - above)[None])[0]
    return precision


def precisions(above: Ints, tied: Ints) -> Floats:
    """For curves × positives, best first: the precision at each, from the negatives above it and tied with it."""
    found = np.broadcast_to(np.arange(1, above.shape[1] + 1), above.shape).ravel()
    # Positives with the same negatives above and beside them are one tie, or have none beside them to matter.
    starts = np.flatnonzero(np.diff(2 * above + tied, prepend=-1))
    sizes = np.diff(starts, append=above.size)
    place = np.arange(above.size) - np.repeat(starts, sizes) + 1
    reciprocal = ties.mean_reciprocal(found + above.ravel(), tied.ravel(), place, np.repeat(sizes, sizes))
    precision: Floats = (found * reciprocal).reshape(above.shape)
    return precision


def resampled_auprc(scores: Floats, labels: Labels, draws: Floats) -> Floats:
    """`draws` is genes × resamples: how often each gene was drawn. NaN where no positive was."""
    steps = np.unique(-scores[labels.positive])
    # Even slots hold the genes between two positives' scores, and odd slots those that tie with one.
    slots = steps.searchsorted(-scores) + steps.searchsorted(-scores, "right")

    def drawn(side: Bools) -> Ints:
        genes = np.flatnonzero(side)
        gather = csr_array((np.ones(len(genes)), (slots[genes], genes)), shape=(2 * len(steps) + 1, len(scores)))
        return np.asarray(gather @ draws, np.int64)

    positives, negatives = drawn(labels.positive)[1::2], drawn(labels.negative)
    above, present = negatives.cumsum(axis=0)[:-1:2], positives > 0
    earlier = positives.cumsum(axis=0) - positives
    precision = np.zeros(positives.shape)
    precision[present] = ties.mean_precision(*(part[present] for part in (earlier, above, positives, negatives[1::2])))
    with np.errstate(invalid="ignore"):
        auprc: Floats = (positives * precision).sum(axis=0) / positives.sum(axis=0)
    return auprc
