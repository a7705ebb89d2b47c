"""The probability that two genes are functionally related: naive Bayes over binned pair scores.

Pairs are only ever looked at for a block of genes, so memory grows with the genes and not with their square.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.sparse import Sparse
from scoring.methods.features import scale_columns
from scoring.methods.similarities import blocks, rarity, unit_profiles
from scoring.threads import threaded_map

PRIOR = 0.05
# In standard deviations of a data set's correlations.
CORRELATION_EDGES = (-1.5, -0.5, 0.5, 1.5, 2.5, 3.5)
# In nats.
RARITY_EDGES = (1, 3, 5, 8)
BINS = 8
NOT_MEASURED = BINS - 1

Bins = NDArray[np.uint8]
Evidence = Callable[[Ints], Bins]
"""One data set: for some genes × all genes, the bin of each pair's score."""


class Connectivity(NamedTuple):
    """For each gene, the sum of its probabilities of relation to other genes."""

    to_known: Floats
    to_all: Floats


def correlation_evidence(values: Floats) -> Evidence:
    unit = unit_profiles(values)
    measured = np.asarray(unit.any(axis=1))
    count = int(measured.sum())
    pairs = max(count * (count - 1), 1)
    # The mean and spread of all correlations follow from the columns, without forming the pairs.
    mean = (np.square(unit.sum(axis=0)).sum() - count) / pairs
    spread = np.sqrt(max((np.square(unit.T @ unit).sum() - count) / pairs - mean**2, 0))

    def bins(genes: Ints) -> Bins:
        r = unit[genes] @ unit.T
        binned = np.zeros(r.shape, np.uint8)
        for edge in CORRELATION_EDGES:
            binned += r > mean + edge * spread
        binned[:, ~measured] = binned[~measured[genes]] = NOT_MEASURED
        return binned

    return bins


def network_evidence(edges: Sparse) -> Evidence:
    """No edge, or the third of the weights that the edge is in."""
    thirds = np.quantile(edges.data, (1 / 3, 2 / 3)) if edges.nnz else np.zeros(2)
    return lambda genes: _binned(edges[genes], thirds)


def property_evidence(properties: Sparse) -> Evidence:
    """Nothing shared, or how rare the shared properties are in sum."""
    weighted = scale_columns(properties, rarity(properties)).T.tocsr()
    return lambda genes: _binned(properties[genes] @ weighted, np.array(RARITY_EDGES, float))


def connectivity(sources: Sequence[Evidence], known: Bools, negative: Bools) -> Connectivity:
    """Two known genes are an example of a related pair; a known and a negative gene are one of an unrelated pair."""
    tables = [_log_ratios(source, known, negative) for source in sources]
    sides = np.column_stack([known, np.ones(len(known))])

    def sums(genes: Ints) -> Floats:
        against = np.full((len(genes), len(known)), np.log((1 - PRIOR) / PRIOR))
        for source, table in zip(sources, tables, strict=True):
            against -= table.take(source(genes))
        related = 1 / (1 + np.exp(np.minimum(against, 700)))
        related[np.arange(len(genes)), genes] = 0
        return np.asarray(related @ sides)

    return Connectivity(*np.vstack(list(threaded_map(sums, blocks(np.arange(len(known)), len(known))))).T)


def _binned(scores: Sparse, edges: Floats) -> Bins:
    bins = (edges.searchsorted(scores.data) + 1).astype(np.uint8)
    dense: Bins = csr_array((bins, scores.indices, scores.indptr), shape=scores.shape).toarray()
    return dense


def _log_ratios(source: Evidence, known: Bools, negative: Bools) -> Floats:
    related, unrelated = np.zeros((2, BINS))
    for genes in blocks(np.flatnonzero(known), len(known)):
        bins = source(genes)
        bins[np.arange(len(genes)), genes] = NOT_MEASURED
        # Each related pair is met from both ends.
        related += np.bincount(bins[:, known].ravel(), minlength=BINS) / 2
        unrelated += np.bincount(bins[:, negative].ravel(), minlength=BINS)
    related, unrelated = related[:NOT_MEASURED], unrelated[:NOT_MEASURED] + 1
    background = unrelated / unrelated.sum()
    # Smoothed towards the unrelated pairs. Adding one would make a rare bin that no related pair fell in look telling.
    foreground = (related + BINS * background) / (related.sum() + BINS)
    return np.append(np.log(foreground / background), 0)
