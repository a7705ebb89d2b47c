"""The points of precision-recall curves. A tie counts as the mean over its orderings."""

import numpy as np

from scoring.core.arrays import Floats, Ints
from scoring.measures.per_term import ties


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
