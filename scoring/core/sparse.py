"""Sparse matrices of ones, used as sets of (row, column) places."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from scoring.core.arrays import Bools, Ints

Sparse = csr_array[np.float64, tuple[int, int]]


def indicator(listed: Iterable[tuple[int, int]], shape: tuple[int, int]) -> Sparse:
    """A matrix with a one at each place, however often that is listed."""
    rows, columns = np.array(list(listed), np.int64).reshape(-1, 2).T
    return indicator_at(rows, columns, shape)


def indicator_at(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape).sign()


def places(matrix: Sparse) -> list[tuple[int, int]]:
    rows, columns = matrix.nonzero()
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def only_rows(matrix: Sparse, keep: Bools) -> Sparse:
    """The same shape, with the other rows emptied."""
    rows = np.flatnonzero(keep).tolist()
    return indicator(zip(rows, rows, strict=True), (len(keep), len(keep))) @ matrix
