"""Make the scores of different terms comparable."""

import numpy as np
from scipy.optimize import brentq

from scoring.core.arrays import Floats

# Odds beyond this would overflow once they are multiplied by the number of genes.
LONGEST_ODDS = 1e290
JUST_INSIDE = 1e-6


def calibrate(scores: Floats, positives: int) -> Floats:
    """s* = L·s / (L·s − s + 1), with L such that the results sum to `positives`.

    That is 1 / (1 + u/L) for the odds against, u = (1 − s)/s, a form in which rounding never
    reverses two scores.

    >>> calibrate(np.array([0.8, 0.8, 0.8, 0.8, 0.0]), 1).round(6).tolist()
    [0.25, 0.25, 0.25, 0.25, 0.0]
    """
    if not 0 < positives < len(scores):
        return np.full(len(scores), float(positives > 0))
    zero, one = scores == 0, scores == 1
    with np.errstate(divide="ignore", over="ignore"):
        odds = np.where(zero, np.inf, np.minimum((1 - np.abs(scores)) / np.abs(scores), LONGEST_ODDS))
    free = odds[~(zero | one)]
    wanted = positives - int(one.sum())
    if not 0 < wanted < len(free):
        # No L will do while the scores at 0 and 1 stay there.
        odds[zero] = max(1 / JUST_INSIDE, 2 * free.max(initial=0))
        odds[one] = min(JUST_INSIDE, free.min(initial=1) / 2)
        free, wanted = odds, positives

    def excess(log_factor: float) -> float:
        factor = np.exp(log_factor)
        return float(np.log((factor / (factor + free)).sum() / wanted))

    # L if all genes had the shortest odds, and if all had the longest.
    low, high = np.log([free.min(), free.max()]) + np.log(wanted / (len(free) - wanted))
    factor = np.exp(brentq(excess, low - 1, high + 1, xtol=1e-12, maxiter=500))
    with np.errstate(over="ignore"):
        calibrated: Floats = 1 / (1 + odds / factor)
    return calibrated
