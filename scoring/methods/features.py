"""Building blocks that the methods share."""

import numpy as np
from scipy import sparse

from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.core.sparse import Sparse


def side_by_side(release: Release, parts: list[Sparse]) -> Sparse:
    """Genes × the columns of all parts, of which there may be none."""
    return sparse.csr_array(sparse.hstack([sparse.csr_array((len(release.genes), 0)), *parts]))


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    return sparse.csr_array(sparse.diags_array(factors) @ matrix)


def scale_columns(matrix: Sparse, factors: Floats) -> Sparse:
    return sparse.csr_array(matrix.multiply(factors[None]))


def inverse(values: Floats) -> Floats:
    """1/x, and 0 where x is 0."""
    result: Floats = np.divide(1, values, out=np.zeros(values.shape), where=values != 0)
    return result


def into_unit_interval(values: Floats) -> Floats:
    """Keeps the order of any real numbers. The logistic function would round large ones to 0 or 1."""
    squeezed: Floats = 0.5 + values / (2 + 2 * np.abs(values))
    return squeezed


def centred(values: Floats) -> tuple[Floats, Floats]:
    """Each row less its mean, with 0 for a missing value; and a one for each value that is there."""
    present = ~np.isnan(values)
    means = np.multiply(np.nansum(values, axis=1), inverse(present.sum(axis=1, dtype=np.float64)))
    return np.where(present, values - means[:, None], 0), present.astype(np.float64)
