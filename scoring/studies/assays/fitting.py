"""Measure growth curves, all wells at once. Arrays are wells × readings, and short curves end in NaN."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scoring.core.arrays import Bools, Floats

WINDOWS = (1, 2 / 3, 1 / 2)
PARAMETERS = 3
# The values of c times the window's length that are tried first. The least is all but a straight line.
STEEPNESS = np.geomspace(0.01, 40, 24)
GOLDEN, REFINEMENTS = (5**0.5 - 1) / 2, 28
SMOOTHED_READINGS = 5


class GrowthFit(NamedTuple):
    rate: Floats
    """c, per hour."""
    adjusted_r2: Floats
    window: Floats
    straight: Bools
    """Whether no curve that bends upwards fits better than a line."""


def fit_growth(hours: Floats, densities: Floats) -> GrowthFit:
    """density = a + b·exp(c·t) with b, c > 0, over whichever window gives the best adjusted R²."""
    elapsed = hours - hours[:, :1]
    fits = [_fit_window(elapsed, densities, window) for window in WINDOWS]
    best = np.argmax([fit.adjusted_r2 for fit in fits], axis=0)
    return GrowthFit(*(np.choose(best, values) for values in zip(*fits, strict=True)))


def smoothed_range(densities: Floats) -> tuple[Floats, Floats]:
    """The least and greatest running median, which one bubble does not move."""
    smoothed = np.median(sliding_window_view(densities, SMOOTHED_READINGS, axis=1), axis=2)
    return np.nanmin(smoothed, axis=1), np.nanmax(smoothed, axis=1)


def _fit_window(elapsed: Floats, densities: Floats, window: float) -> GrowthFit:
    span = window * np.nanmax(elapsed, axis=1)
    inside = elapsed <= span[:, None] * (1 + 1e-9)
    used = slice(0, int(inside.sum(axis=1).max()))
    inside, count = inside[:, used], inside.sum(axis=1)
    times = np.where(inside, elapsed[:, used] / span[:, None], 0)

    def centred(values: Floats) -> Floats:
        values = np.where(inside, values, 0)
        return np.where(inside, values - (values.sum(axis=1) / count)[:, None], 0)

    observed = centred(densities[:, used] - densities[:, :1])
    total = np.einsum("ij,ij->i", observed, observed)

    def r2(steepness: Floats) -> Floats:
        # For a given c, the best a and b are a linear regression, so only c is searched for.
        model = centred(np.exp(steepness[:, None] * times))
        product, squares = np.einsum("ij,ij->i", model, observed), np.einsum("ij,ij->i", model, model)
        explained: Floats = np.maximum(product, 0) ** 2 / np.maximum(squares * total, 1e-300)
        return explained

    nearest = np.argmax([r2(np.full(len(span), steepness)) for steepness in STEEPNESS], axis=0)
    low, high = STEEPNESS[np.maximum(nearest - 1, 0)], STEEPNESS[np.minimum(nearest + 1, len(STEEPNESS) - 1)]
    for _ in range(REFINEMENTS):
        left, right = high - GOLDEN * (high - low), low + GOLDEN * (high - low)
        falling = r2(left) > r2(right)
        low, high = np.where(falling, low, left), np.where(falling, right, high)
    steepness = (low + high) / 2
    adjusted = 1 - (1 - r2(steepness)) * (count - 1) / np.maximum(count - PARAMETERS, 1)
    return GrowthFit(
        steepness / span, np.where(count > PARAMETERS, adjusted, -np.inf), np.full(len(span), window), nearest == 0
    )
