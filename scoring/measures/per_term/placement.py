"""Place each positive among its term's negatives. Every measure follows from these counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scoring.core.arrays import Floats, Ints, Pairs
from scoring.core.sets import EvaluationSet
from scoring.threads import threaded_map

# Small enough that a slab of terms is still in the processor's cache when it is sorted.
CELLS_AT_ONCE = 1 << 20
TILE_GENES = 256


@dataclass(frozen=True)
class Placement:
    """One element for each positive of a scorable term, in the order of `pairs`."""

    pairs: Pairs
    scores: Floats
    above: Ints
    """Negatives with a higher score."""
    tied: Ints
    """Negatives with the same score."""
    negatives: Ints
    """All negatives of the positive's term."""

    def share_below(self) -> Floats:
        """The share of negatives that each positive beats. A term's mean of these is its AUC."""
        return 1 - (self.above + self.tied / 2) / self.negatives


def place_positives(scores: np.ndarray[Any, Any], truth: EvaluationSet) -> Placement:
    """`scores` is genes × terms, and may hold any finite numbers."""
    gene_count, term_count = scores.shape
    pairs = truth.scorable_positives(term_count)
    negatives = truth.counts(term_count)[1]
    slot = np.zeros(gene_count, np.int64)
    slot[truth.genes] = np.arange(len(truth.genes))
    step = max(CELLS_AT_ONCE // max(len(truth.genes), 1), 16)
    # Widening is exact, and float32 sorts twice as fast as float64.
    dtype = np.result_type(scores.dtype, np.float32).newbyteorder("=")

    def place(start: int) -> tuple[Floats, Ints, Ints]:
        positives = pairs.of_terms(start, start + step)
        slab = _slab(scores[:, start : start + step], truth.genes, dtype)
        own = slab[positives.terms - start, slot[positives.genes]]
        for not_negative in (positives, truth.left_out.of_terms(start, start + step)):
            slab[not_negative.terms - start, slot[not_negative.genes]] = np.inf
        slab.sort(axis=1)
        # What lies below the next number up is not higher, so one search finds both ends of each tie.
        with np.errstate(over="ignore"):
            bounds = np.column_stack([own, np.nextafter(own, np.inf)])
        below = np.empty(bounds.shape, np.int64)
        edges = np.searchsorted(positives.terms, np.arange(start, start + len(slab) + 1)).tolist()
        for ranked, first, last in zip(slab, edges, edges[1:], strict=False):
            below[first:last] = ranked.searchsorted(bounds[first:last])
        return own, below[:, 0], below[:, 1]

    parts = zip(*threaded_map(place, range(0, term_count, step)), strict=True)
    own, lower, not_higher = map(np.concatenate, parts)
    return Placement(pairs, own, negatives[pairs.terms] - not_higher, not_higher - lower, negatives[pairs.terms])


def _slab(columns: np.ndarray[Any, Any], genes: Ints, dtype: np.dtype[Any]) -> np.ndarray[Any, Any]:
    """A writable terms × genes copy, gathered along whichever axis is contiguous in memory."""
    if columns.flags.f_contiguous:
        return np.ascontiguousarray(columns.T.take(genes, axis=1), dtype)
    # Tile by tile, a transpose stays in the fastest cache and takes under half the time.
    slab = np.empty((columns.shape[1], len(genes)), dtype)
    for start in range(0, len(genes), TILE_GENES):
        slab[:, start : start + TILE_GENES] = columns[genes[start : start + TILE_GENES]].T
    return slab
