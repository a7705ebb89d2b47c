"""Which genes a prediction file says something about. Only the scores count, so every form of file agrees."""

from typing import Any

import numpy as np

from scoring.core.arrays import Bools, Ints

CELLS_AT_ONCE = 1 << 20
Matrix = np.ndarray[Any, Any]


def scored_genes(scores: Matrix, held_out: Ints) -> Bools:
    """An array cannot leave a gene out, so what people fill such a row with counts as no score."""
    scored = np.ones(len(scores), bool)
    flat = _rows_equal_to(scores[:, :1], scores, np.arange(len(scores)))
    levels = scores[flat, 0]
    scored[flat[levels == 0]] = False
    # With one term, every row is one number.
    if scores.shape[1] > 1 and levels.any():
        values, counts = np.unique(levels[levels != 0], return_counts=True)
        if counts.max() > 1:
            scored[flat[levels == values[counts.argmax()]]] = False
    if len(held_out) > 1 and len(_rows_equal_to(scores[held_out[0]], scores, held_out)) == len(held_out):
        scored[held_out] = False
    return scored


def _rows_equal_to(pattern: Matrix, scores: Matrix, rows: Ints) -> Ints:
    """Most rows differ within the first few columns, and the rest of those is never read."""
    expected, start, width = np.broadcast_to(pattern, scores.shape), 0, 4
    while len(rows) and start < scores.shape[1]:
        columns = slice(start, start + width)
        rows = rows[(scores[rows, columns] == expected[rows, columns]).all(axis=1)]
        start, width = columns.stop, max(CELLS_AT_ONCE // max(len(rows), 1), 1)
    return rows
