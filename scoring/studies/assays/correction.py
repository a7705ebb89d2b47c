"""Remove what a well owes to its plate, row and column, and find replicates that stray."""

from collections.abc import Sequence

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints

PASSES, SWEEPS = 3, 10
# A strain whose median is this many robust standard deviations from its plate's is left out of the means.
FAR = 2
SD_PER_MAD = 1.4826


def corrected(values: Floats, factors: Sequence[Ints], strains: Ints, wild: Bools) -> Floats:
    """Subtract the mean of each factor's levels. `factors` are the plate, row and column of each well.

    A sick strain would drag down the means of its wells' rows and columns, which would hide part of
    its defect and lend its neighbours a false one. So strains that clearly differ are not averaged.
    """
    # Wild type shows what is usual only if it is everywhere; kept to the edge, it would show the edge's effect.
    usual = wild if all(np.isin(levels, levels[wild]).all() for levels in factors) else np.ones(len(values), bool)
    adjusted = values
    for _ in range(PASSES):
        deviations = adjusted - _medians(adjusted, factors[0], usual)
        spread = SD_PER_MAD * np.median(np.abs(deviations[usual]))
        typical = wild | (np.abs(_medians(deviations, strains)) <= FAR * spread)
        adjusted = _less_means(values, factors, typical)
    return adjusted


def count_outliers(replicates: Floats, wild_type: Floats) -> int:
    """Those over 1.5 interquartile ranges outside the quartiles, which for six values are the second and fifth.

    The range is at least the wild type's. The middle four of six are often close by chance, and
    would then make outliers of two sound wells.
    """
    (low, high), usual = (np.quantile(values, (0.25, 0.75), method="hazen") for values in (replicates, wild_type))
    reach = 1.5 * max(high - low, np.ptp(usual))
    return int(((replicates < low - reach) | (replicates > high + reach)).sum())


def _less_means(values: Floats, factors: Sequence[Ints], typical: Bools) -> Floats:
    # Repeated, since wells that did not grow leave the factors unbalanced.
    for _ in range(SWEEPS):
        for levels in factors:
            counts = np.bincount(levels, typical)[levels]
            means = np.bincount(levels, values * typical)[levels] / np.maximum(counts, 1)
            values = values - (means if counts.all() else np.where(counts > 0, means, _medians(values, levels)))
    return values


def _medians(values: Floats, groups: Ints, among: Bools | slice = slice(None)) -> Floats:
    """For each value, the median of its group. Each group needs a member `among` those that count."""
    ordered, sizes = values[among][np.lexsort((values[among], groups[among]))], np.bincount(groups[among])
    starts, sizes = (sizes.cumsum() - sizes)[groups], sizes[groups]
    medians: Floats = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
    return medians
