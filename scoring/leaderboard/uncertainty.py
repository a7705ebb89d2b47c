"""How much mean AUCs and their ranks would move with another draw of genes."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from scoring.core.arrays import Floats, Ints
from scoring.core.sets import EvaluationSet
from scoring.threads import threaded_map

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 50
POSITIVES_AT_ONCE = 512
SEED = 2008


def resampled_mean_aucs(truth: EvaluationSet, share_below: Sequence[Floats], groups: Ints, group_count: int) -> Floats:
    """Mean AUC as (groups + 1) × resamples × entries; the last group is all terms together.

    `share_below` has an array for each entry, and `groups` gives the group of each of the release's terms.
    A resample weights each positive by how often its gene was drawn, while it keeps its place among
    the negatives. A term whose positives were all missed drops out; so may a group, which gives NaN.
    """
    pairs = truth.scorable_positives(len(groups))
    counts = _draw_genes(len(truth.genes))
    slots = np.searchsorted(truth.genes, pairs.genes)
    sizes = np.bincount(pairs.terms, minlength=len(groups))
    starts = np.cumsum(sizes) - sizes

    def add_up(terms: Ints) -> tuple[int, Floats, Ints]:
        """For some terms of one group: the sum of their AUCs, and how many of them are left."""
        # Terms of one size make one array, of terms × positives.
        alike = [starts[terms[sizes[terms] == size], None] + np.arange(size) for size in sorted(set(sizes[terms]))]
        own = np.concatenate(alike, axis=None)
        weights, left = counts[slots[own]].astype(np.float64), np.zeros(RESAMPLES, np.int64)
        for places, run in zip(alike, np.split(weights, np.cumsum([one.size for one in alike])), strict=False):
            by_term = run.reshape(*places.shape, RESAMPLES)
            drawn = by_term.sum(axis=1, keepdims=True)
            left += np.count_nonzero(drawn, axis=(0, 1))
            by_term /= np.maximum(drawn, 1)
        return groups[terms[0]], weights.T @ np.array([shares.take(own) for shares in share_below]).T, left

    terms_left = np.zeros((group_count + 1, RESAMPLES))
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


def _draw_genes(genes: int) -> NDArray[np.uint8]:
    """Genes × resamples: how often each was drawn."""
    counts = np.empty((genes, RESAMPLES), np.uint8)
    for batch, start in enumerate(range(0, RESAMPLES, RESAMPLES_AT_ONCE)):
        draws = np.random.default_rng([SEED, batch]).integers(genes, size=(RESAMPLES_AT_ONCE, genes))
        counts[:, start : start + RESAMPLES_AT_ONCE] = np.array(
            [np.bincount(draw, minlength=genes) for draw in draws]
        ).T
    return counts


def _batches(groups: Ints, positives: Ints) -> Iterator[Ints]:
    """The terms that have positives, a few of one group and of similar size at a time."""
    for group in range(groups.max() + 1):
        terms = np.flatnonzero((groups == group) & (positives > 0))
        terms = terms[np.argsort(positives[terms], kind="stable")]
        if len(terms):
            yield from np.split(terms, np.flatnonzero(np.diff(np.cumsum(positives[terms]) // POSITIVES_AT_ONCE)) + 1)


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
