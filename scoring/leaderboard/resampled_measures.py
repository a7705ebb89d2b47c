"""Measures under each draw of the genes, without scoring every draw anew. Each takes the `Draws` to use."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]
lazy from scipy.sparse import csr_array

from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.sets import EvaluationSet
from scoring.core.version_labels import VersionLabels
from scoring.leaderboard.resampling import Draws
from scoring.measures.per_term import ties
from scoring.threads import threaded_map

POSITIVES_AT_ONCE = 512
DRAWS_AT_ONCE = 100


def resampled_mean_aucs(truth: EvaluationSet, share_below: Sequence[Floats], groups: Ints, draws: Draws) -> Floats:
    """Mean AUC as (groups + 1) × resamples × entries; the last group is all terms together.

    `share_below` has an array for each entry, and `groups` gives the group of each of the release's terms.
    A resample weights each positive by how often its gene was drawn, while it keeps its place among
    the negatives. A term whose positives were all missed drops out; so may a group, which gives NaN.
    """
    pairs = truth.scorable_positives(len(groups))
    resamples = draws.shape[1]
    slots = np.searchsorted(truth.genes, pairs.genes)
    sizes = np.bincount(pairs.terms, minlength=len(groups))
    starts = np.cumsum(sizes) - sizes

    def add_up(terms: Ints) -> tuple[int, Floats, Ints]:
        """For some terms of one group: the sum of their AUCs, and how many of them are left."""
        # Terms of one size make one array, of terms × positives.
        alike = [starts[terms[sizes[terms] == size], None] + np.arange(size) for size in sorted(set(sizes[terms]))]
        own = np.concatenate(alike, axis=None)
        weights, left = draws[slots[own]].astype(np.float64), np.zeros(resamples, np.int64)
        for places, run in zip(alike, np.split(weights, np.cumsum([one.size for one in alike])), strict=False):
            by_term = run.reshape(*places.shape, resamples)
            drawn = by_term.sum(axis=1, keepdims=True)
            left += np.count_nonzero(drawn, axis=(0, 1))
            by_term /= np.maximum(drawn, 1)
        return groups[terms[0]], weights.T @ np.array([shares.take(own) for shares in share_below]).T, left

    terms_left = np.zeros((groups.max() + 2, resamples))
    sums = np.zeros((*terms_left.shape, len(share_below)))
    # BLAS's own threads wait for each other, which takes many times as long on a busy machine.
    with threadpool_limits(1, "blas"):
        for group, part, left in threaded_map(add_up, _batches(groups, sizes)):
            sums[group] += part
            terms_left[group] += left
    sums[-1], terms_left[-1] = sums.sum(axis=0), terms_left.sum(axis=0)
    with np.errstate(invalid="ignore"):
        sums /= terms_left[..., None]
    # A matrix product may add equal columns in different orders; equal entries must still tie.
    return sums.round(12, out=sums)


def _batches(groups: Ints, positives: Ints) -> Iterator[Ints]:
    """The terms that have positives, a few of one group and of similar size at a time."""
    for group in range(groups.max() + 1):
        terms = np.flatnonzero((groups == group) & (positives > 0))
        terms = terms[np.argsort(positives[terms], kind="stable")]
        if len(terms):
            yield from np.split(terms, np.flatnonzero(np.diff(np.cumsum(positives[terms]) // POSITIVES_AT_ONCE)) + 1)


def resampled_auprcs(lists: Collection[Floats], labels: VersionLabels, draws: Draws) -> Floats:
    """The AUPRC of ranked lists, as resamples × lists. NaN where no positive was drawn."""
    starts = range(0, draws.shape[1], DRAWS_AT_ONCE)
    batches = (draws[:, start : start + DRAWS_AT_ONCE].astype(np.float64) for start in starts)
    return np.vstack([np.column_stack([_auprc(one, labels, batch) for one in lists]) for batch in batches]).round(12)


def _auprc(scores: Floats, labels: VersionLabels, draws: Floats) -> Floats:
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
