"""Exact means over all orderings of tied genes. Each function works on whole arrays."""

import numpy as np

from scoring.core.arrays import Floats, Ints


def mean_shortfall(limit: Ints, above: Ints, tied: Ints) -> Floats:
    """The mean of max(limit − f, 0), for f uniform on above..above + tied."""
    first = np.maximum(limit - above, 0)
    count = np.minimum(first, tied + 1)
    mean: Floats = count * (first - (count - 1) / 2) / (tied + 1)
    return mean


def share_within(limit: Ints, above: Ints, tied: Ints) -> Floats:
    """The chance that f ≤ limit, for f uniform on above..above + tied."""
    share: Floats = np.clip(limit - above + 1, 0, tied + 1) / (tied + 1)
    return share


def mean_precision(positives_above: Ints, above: Ints, tied_positives: Ints, tied: Ints) -> Floats:
    """The mean precision at one of the positives in a tie.

    With R positives and a negatives above a tie of g genes, p of them positive, a positive at place
    i of the tie has precision (R + 1 + (i − 1)(p − 1)/(g − 1)) / (R + a + i) on average.
    """
    ahead, size = positives_above + above, tied_positives + tied
    # Extended precision, since a short tie far down takes the difference of two near-equal sums.
    steps = np.arange(1, (ahead + size).max(initial=0) + 1, dtype=np.longdouble)
    harmonic = np.concatenate(([0], np.cumsum(1 / steps)))
    mean_inverse = ((harmonic[ahead + size] - harmonic[ahead]) / size).astype(np.float64)
    slope = (tied_positives - 1) / np.maximum(size - 1, 1)
    mean = slope + (positives_above + 1 - slope * (ahead + 1)) * mean_inverse
    return np.where(size == 1, (positives_above + 1) / (ahead + 1), mean)


def mean_reciprocal(offset: Ints, tied: Ints, place: Ints, tied_positives: Ints) -> Floats:
    """The mean of 1/(offset + B), B being the tied negatives that precede the `place`-th tied positive.

    B is beta-binomial(tied, place, tied_positives + 1 − place). Summing over its values would take
    a step for every tied gene, which is most genes in a sparse file. The same mean is the continued
    fraction 1/(offset + A₀/(1 + C₁/(offset + A₁/(1 + …)))), where Aₙ and Cₙ are the recurrence
    coefficients of the Hahn polynomials, whose weight is that distribution. All its terms are
    positive, it ends at n = tied, and it reaches full precision long before. Lentz's method
    evaluates it from the top.
    """
    result = offset.astype(np.float64)
    active = np.flatnonzero(tied > 0)
    c, e, j, p = (part[active].astype(np.float64) for part in (offset, tied, place, tied_positives))
    upper, lower, n = c.copy(), np.zeros(len(c)), 0
    while len(active):
        a_n = (n + p) * (n + j) * (e - n) / ((2 * n + p) * (2 * n + p + 1))
        upper, lower = 1 + a_n / upper, 1 / (1 + a_n * lower)
        result[active] *= upper * lower
        n += 1
        c_n = n * (n + p + e) * (n + p - j) / ((2 * n + p - 1) * (2 * n + p))
        upper, lower = c + c_n / upper, 1 / (c + c_n * lower)
        change = upper * lower
        result[active] *= change
        # Successive values lie on either side of the limit, so the last change bounds the error.
        going = (np.abs(change - 1) > 1e-15) & (n < e)
        if not going.all():
            active = active[going]
            c, e, j, p, upper, lower = (part[going] for part in (c, e, j, p, upper, lower))
    return 1 / result
