"""How much mean AUCs and their ranks would move with another draw of genes."""

from itertools import pairwise

import numpy as np

from scoring.arrays import Floats, Ints
from scoring.evaluation.sets import EvaluationSet
from scoring.threads import threaded_map

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 50
SEED = 2008


def resampled_mean_aucs(truth: EvaluationSet, share_below: Floats, groups: Ints, group_count: int) -> Floats:
    """Mean AUC as (groups + 1) × resamples × entries; the last group is all terms together.

    `share_below` is positives × entries, and `groups` gives the group of each of the release's terms.
    A resample weights each positive by how often its gene was drawn, while it keeps its place among
    the negatives. A term whose positives were all missed drops out; so may a group, which gives NaN.
    """
    pairs = truth.scorable_positives(len(groups))
    order = np.argsort(groups[pairs.terms], kind="stable")
    terms, share_below = pairs.terms[order], share_below[order]
    slots = np.searchsorted(truth.genes, pairs.genes[order])
    starts = np.flatnonzero(np.diff(terms, prepend=-1))
    own_term = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(terms)))
    pair_edges = np.searchsorted(groups[terms], np.arange(group_count + 1))
    term_edges = np.searchsorted(starts, pair_edges)

    def resample(batch: int) -> tuple[Floats, Ints]:
        """Each positive's weight within its term, and how many terms each group has left."""
        random, genes = np.random.default_rng([SEED, batch]), len(truth.genes)
        drawn = [np.bincount(draw, minlength=genes) for draw in random.integers(genes, size=(RESAMPLES_AT_ONCE, genes))]
        weights = np.array(drawn, np.float64).take(slots, axis=1)
        totals = np.add.reduceat(weights, starts, axis=1)
        weights /= np.maximum(totals, 1).take(own_term, axis=1)
        return weights, np.array([np.count_nonzero(totals[:, a:b], axis=1) for a, b in pairwise(term_edges)])

    parts = []
    # The products stay on this thread: BLAS has threads of its own, and nesting them is many times slower.
    for weights, counts in threaded_map(resample, range(RESAMPLES // RESAMPLES_AT_ONCE)):
        sums = np.array([weights[:, a:b] @ share_below[a:b] for a, b in pairwise(pair_edges)])
        with np.errstate(invalid="ignore"):
            parts.append(np.vstack([sums, [sums.sum(axis=0)]]) / np.vstack([counts, counts.sum(axis=0)])[..., None])
    means: Floats = np.concatenate(parts, axis=1)
    # A matrix product may add equal columns in different orders; equal entries must still tie.
    return means.round(12)


def central_range(samples: Floats | Ints) -> tuple[Floats, Floats]:
    """The values that enclose the central 95% of each column."""
    ordered = np.sort(samples, axis=0).astype(np.float64)
    tail = len(ordered) // 40
    return ordered[tail], ordered[-1 - tail]


def ranks_by_value(samples: Floats) -> Ints:
    """Within each row, 1 for the highest value; equal values share the better rank."""
    order = np.argsort(-samples, axis=1)
    ordered = np.take_along_axis(samples, order, axis=1)
    places = np.where(np.diff(ordered, axis=1, prepend=np.inf) != 0, np.arange(1, samples.shape[1] + 1), 0)
    ranks = np.empty(samples.shape, np.int64)
    np.put_along_axis(ranks, order, np.maximum.accumulate(places, axis=1), axis=1)
    return ranks
