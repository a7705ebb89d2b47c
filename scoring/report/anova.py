"""Analysis of variance for an unbalanced design, in which some cells may be empty."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import fdtrc

from scoring.core.arrays import Floats

RESIDUAL = "residual"


class Effect(NamedTuple):
    factor: str
    degrees_of_freedom: int
    sum_of_squares: float
    share_of_variance: float
    f: float
    p: float


def anova(values: Floats, factors: Mapping[str, np.ndarray[Any, Any]]) -> list[Effect]:
    """Each factor and each pair of factors by type II sums of squares, then the residual.

    An effect that the data cannot show, such as that of a factor with one level, has no row.
    """
    if not len(values) or not np.ptp(values):
        return []
    codes = np.column_stack([np.unique(levels, return_inverse=True)[1] for levels in factors.values()])
    # Every model is constant within a cell, so it can be fitted to the cells' weighted means.
    cells, cell_of, sizes = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
    means, weights = np.bincount(cell_of, values) / sizes, np.sqrt(sizes)
    within, total = (float(((values - centre) ** 2).sum()) for centre in (means[cell_of], values.mean()))

    def fit(model: Iterable[tuple[int, ...]]) -> tuple[float, int]:
        levels = [np.unique(cells[:, effect], axis=0, return_inverse=True)[1] for effect in model]
        design = np.column_stack([np.ones(len(cells)), *(np.eye(level.max() + 1)[level] for level in levels)])
        solution, _, rank, _ = np.linalg.lstsq(design * weights[:, None], means * weights, rcond=1e-10)
        return within + float((sizes * (means - design @ solution) ** 2).sum()), int(rank)

    names = list(factors)
    effects = [effect for order in (1, 2) for effect in combinations(range(len(names)), order)]
    residual, full_rank = fit(effects)
    free, rows = len(values) - full_rank, []
    for effect in effects:
        others = [other for other in effects if not set(effect) <= set(other)]
        (without, lower_rank), (with_it, rank) = fit(others), fit([*others, effect])
        if gained := rank - lower_rank:
            squares = max(without - with_it, 0)
            f = squares / gained / (residual / free) if free and residual else np.nan
            name = " × ".join(names[factor] for factor in effect)
            rows.append(Effect(name, gained, squares, squares / total, f, float(fdtrc(gained, free, f))))
    return [*rows, Effect(RESIDUAL, free, residual, residual / total, np.nan, np.nan)]
