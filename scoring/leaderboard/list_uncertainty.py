"""How much the AUPRC of ranked lists would move with another draw of genes."""

from collections.abc import Collection, Mapping

import numpy as np
lazy from scipy.sparse import csr_array

from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.version_labels import VersionLabels
from scoring.leaderboard.uncertainty import RESAMPLES, SEED
from scoring.measures.per_term import ties

RESAMPLES_AT_ONCE = 100


def resampled_auprcs(lists: Collection[Floats], versions: Mapping[str, VersionLabels], size: int) -> dict[str, Floats]:
    """By version, resamples × lists of `size` genes. All share the same draws of genes, so differences are paired."""
    random = np.random.default_rng(SEED)
    batches: dict[str, list[Floats]] = {version: [] for version in versions}
    for _ in range(RESAMPLES // RESAMPLES_AT_ONCE):
        counts = [np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES_AT_ONCE)]
        draws = np.column_stack(counts).astype(np.float64)
        for version, labels in versions.items():
            batches[version].append(np.column_stack([resampled_auprc(scores, labels, draws) for scores in lists]))
    return {version: np.vstack(parts).round(12) for version, parts in batches.items()}


def resampled_auprc(scores: Floats, labels: VersionLabels, draws: Floats) -> Floats:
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
