"""Place each positive among its term's negatives. Every measure follows from these counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scoring.core.arrays import Floats, Ints, Pairs
from scoring.core.scores import Matrix, Scores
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


def place_positives(scores: Scores | Matrix, truth: EvaluationSet) -> Placement:
    """An array is genes × terms, and may hold any finite numbers."""
    scores = Scores.of(scores)
    pairs = truth.scorable_positives(scores.shape[1])
    negatives = truth.counts(scores.shape[1])[1][pairs.terms]
    if scores.sparse:
        own, below = _among_listed(scores, truth, pairs, negatives)
    else:
        own, below = _among_all(scores.values, truth, pairs)
    return Placement(pairs, own, negatives - below[:, 1], below[:, 1] - below[:, 0], negatives)


def _among_listed(scores: Scores, truth: EvaluationSet, pairs: Pairs, negatives: Ints) -> tuple[Floats, Ints]:
    """The negatives that a sparse entry does not list are one tie at 0, and are only counted."""
    genes, terms, values = scores.nonzero
    width = scores.shape[1]
    others = np.concatenate([some.genes * width + some.terms for some in (truth.positives, truth.left_out)])
    listed = np.flatnonzero(np.isin(genes, truth.genes))
    listed = listed[~np.isin(genes[listed] * width + terms[listed], others, assume_unique=True, kind="sort")]
    listed = listed[np.argsort(terms[listed].astype(np.min_scalar_type(width)), kind="stable")]
    counts = np.bincount(terms[listed], minlength=width)
    ranked = np.split(values[listed], np.cumsum(counts)[:-1])
    for of_term in ranked:
        of_term.sort()
    own = scores.at(pairs.genes, pairs.terms)
    below, zeros = _count_below(ranked, own, pairs.terms), negatives - counts[pairs.terms]
    return own, below + np.column_stack([zeros * (own > 0), zeros])


def _among_all(scores: Matrix, truth: EvaluationSet, pairs: Pairs) -> tuple[Floats, Ints]:
    gene_count, term_count = scores.shape
    slot = np.zeros(gene_count, np.int64)
    slot[truth.genes] = np.arange(len(truth.genes))
    step = max(CELLS_AT_ONCE // max(len(truth.genes), 1), 16)
    # Widening is exact, and float32 sorts twice as fast as float64.
    dtype = np.result_type(scores.dtype, np.float32).newbyteorder("=")

    def place(start: int) -> tuple[Floats, Ints]:
        positives = pairs.of_terms(start, start + step)
        slab = _slab(scores[:, start : start + step], truth.genes, dtype)
        own = slab[positives.terms - start, slot[positives.genes]]
        for not_negative in (positives, truth.left_out.of_terms(start, start + step)):
            slab[not_negative.terms - start, slot[not_negative.genes]] = np.inf
        slab.sort(axis=1)
        return own, _count_below(slab, own, positives.terms - start)

    own, below = zip(*threaded_map(place, range(0, term_count, step)), strict=True)
    return np.concatenate(own), np.concatenate(below)


def _count_below(ranked: Matrix | list[Matrix], own: Matrix, terms: Ints) -> Ints:
    """For each positive, how many of its term's sorted scores are lower, and how many are not higher."""
    # What lies below the next number up is not higher, so one search finds both ends of each tie.
    with np.errstate(over="ignore"):
        bounds = np.column_stack([own, np.nextafter(own, np.inf)])
    below = np.empty(bounds.shape, np.int64)
    edges = np.searchsorted(terms, np.arange(len(ranked) + 1)).tolist()
    for of_term, first, last in zip(ranked, edges, edges[1:], strict=False):
        below[first:last] = of_term.searchsorted(bounds[first:last])
    return below


def _slab(columns: Matrix, genes: Ints, dtype: np.dtype[Any]) -> Matrix:
    """A writable terms × genes copy, gathered along whichever axis is contiguous in memory."""
    if columns.flags.f_contiguous:
        return np.ascontiguousarray(columns.T.take(genes, axis=1), dtype)
    # Tile by tile, a transpose stays in the fastest cache and takes under half the time.
    slab = np.empty((columns.shape[1], len(genes)), dtype)
    for start in range(0, len(genes), TILE_GENES):
        slab[:, start : start + TILE_GENES] = columns[genes[start : start + TILE_GENES]].T
    return slab
