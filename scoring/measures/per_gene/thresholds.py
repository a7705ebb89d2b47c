"""The thresholds of a sweep, and scores reduced to how many of them they reach."""

from decimal import Decimal
from math import ceil, log10
from typing import Any

import numpy as np

from scoring.core.graph import Grid
from scoring.errors import InputError

FINEST_STEP = 0.00001


class Thresholds:
    """The multiples of a step below 1, each the double nearest to its decimal: 0.06 reaches 0.06."""

    def __init__(self, step: float = 0.01) -> None:
        if not FINEST_STEP <= step < 1:
            raise InputError(f"the threshold step must be at least {FINEST_STEP:.5f} and below 1, not {step}")
        exact = Decimal(repr(step))
        self.step = step
        self.values = np.array([float(exact * multiple) for multiple in range(1, ceil(1 / exact))])
        self.decimals = ceil(-log10(step)) + 1
        self.dtype = np.min_scalar_type(len(self) + 1)
        self._floors = np.concatenate([[np.nextafter(0, 1)], self.values, [np.inf, np.inf]])

    def __len__(self) -> int:
        return len(self.values)

    def levels(self, scores: np.ndarray[Any, Any]) -> Grid:
        """0 for a score of 0, and otherwise 1 plus the number of thresholds that it reaches.

        >>> Thresholds(0.01).levels(np.array([0, 0.001, 0.059, 0.06, 1])).tolist()
        [0, 1, 6, 7, 100]
        """
        # Only the nearest threshold is in doubt, and one comparison is far quicker than a binary search.
        scaled = np.multiply(scores, 1 / self.step, dtype=np.float64)
        nearest = np.rint(scaled, out=scaled).astype(np.intp)
        levels: Grid = nearest.astype(self.dtype)
        levels += scores >= self._floors.take(nearest)
        return levels
