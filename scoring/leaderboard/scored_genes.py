"""Which genes a prediction file says something about. Only the scores count, so every form of file agrees."""

import numpy as np

from scoring.core.arrays import Bools, Ints
from scoring.core.scores import Matrix, Scores

CELLS_AT_ONCE = 1 << 20


def scored_genes(scores: Scores, held_out: Ints) -> Bools:
    """An array cannot leave a gene out, so what people fill such a row with counts as no score."""
    scored, rows, matrix = np.ones(scores.shape[0], bool), np.arange(scores.shape[0]), scores.values
    if scores.sparse:
        # Only a gene that lists every term can have one number above 0 for all.
        listed = np.bincount(scores.nonzero[0], minlength=len(scored))
        scored, rows = listed > 0, np.flatnonzero(listed == scores.shape[1])
        matrix = scores.block(rows, np.arange(scores.shape[1]))
    flat = _rows_equal_to(matrix[:, :1], matrix, np.arange(len(matrix)))
    flat, levels = rows[flat], matrix[flat, 0]
    scored[flat[levels == 0]] = False
    # With one term, every row is one number.
    if scores.shape[1] > 1 and levels.any():
        values, counts = np.unique(levels[levels != 0], return_counts=True)
        if counts.max() > 1:
            scored[flat[levels == values[counts.argmax()]]] = False
    if len(held_out) > 1 and _all_alike(scores, held_out):
        scored[held_out] = False
    return scored


def _all_alike(scores: Scores, rows: Ints) -> bool:
    if not scores.sparse:
        return len(_rows_equal_to(scores.values[rows[0]], scores.values, rows)) == len(rows)
    genes, terms, _ = scores.nonzero
    if np.ptp(np.bincount(genes, minlength=scores.shape[0])[rows]):
        return False
    block = scores.block(rows, terms[genes == rows[0]])
    return bool((block == block[0]).all())


def _rows_equal_to(pattern: Matrix, scores: Matrix, rows: Ints) -> Ints:
    """`pattern` is one row or one column. Most rows differ within a few cells, and their rest is never read."""
    start, width = 0, 4
    while len(rows) and start < scores.shape[1]:
        columns = slice(start, start + width)
        expected = pattern[columns] if pattern.ndim == 1 else pattern[rows]
        rows = rows[(scores[rows, columns] == expected).all(axis=1)]
        start, width = columns.stop, max(CELLS_AT_ONCE // max(len(rows), 1), 1)
    return rows
