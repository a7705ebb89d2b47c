"""Other draws of the genes, and the range that a value takes over them.

The draws depend only on the number of genes. So all entries and measures on one set get the same ones, and their
differences are paired.
"""

import numpy as np
from numpy.typing import NDArray

from scoring.core.arrays import Floats, Ints

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 50
SEED = 2008

Draws = NDArray[np.uint8]
"""Genes × resamples: how often each gene was drawn."""


def draw_genes(genes: int, *, seed_each_batch: bool = True) -> Draws:
    """Leaderboards seed each batch and studies seed once. Changing either would move its published ranges."""
    counts, random = np.empty((genes, RESAMPLES), np.uint8), np.random.default_rng(SEED)
    for batch, start in enumerate(range(0, RESAMPLES, RESAMPLES_AT_ONCE)):
        if seed_each_batch:
            random = np.random.default_rng([SEED, batch])
        drawn = random.integers(genes, size=(RESAMPLES_AT_ONCE, genes))
        counts[:, start : start + RESAMPLES_AT_ONCE] = np.array([np.bincount(one, minlength=genes) for one in drawn]).T
    return counts


def defined(samples: Floats) -> Floats:
    """Of resamples × values, the rows that have every value. One that drew no positive has NaN."""
    return samples[~np.isnan(samples).any(axis=1)]


def central_range(samples: Floats | Ints) -> tuple[Floats, Floats]:
    """The values that enclose the central 95% of each column."""
    ordered = np.sort(samples, axis=0).astype(np.float64)
    tail = len(ordered) // 40
    return ordered[tail], ordered[-1 - tail]
