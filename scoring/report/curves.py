"""A term's ROC and precision-recall curves, from what the index keeps of each entry."""

from itertools import groupby
from typing import Any

import numpy as np

from scoring.measures.per_term.precision import precisions

Points = list[tuple[float, float]]


def with_points(entries: list[dict[str, Any]], negatives: int) -> list[dict[str, Any]]:
    """Adds `roc` and `precision_recall` to rows of `Browser.curves`."""
    if not entries:
        return []
    counts = np.array([np.frombuffer(row["placement"], "<i4").reshape(-1, 2) for row in entries], np.int64)
    at_positives = precisions(counts[..., 0], counts[..., 1]).tolist()
    return [
        row | {"roc": _roc(own, negatives), "precision_recall": _steps(precision)}
        for row, own, precision in zip(entries, counts.tolist(), at_positives, strict=True)
    ]


def _roc(counts: list[list[int]], negatives: int) -> Points:
    """It crosses a tie in a straight line."""
    points: Points = [(0, 0)]
    found = 0
    for (above, tied), tie in groupby(counts):
        points.append((above / negatives, found / len(counts)))
        found += len(list(tie))
        points.append(((above + tied) / negatives, found / len(counts)))
    return [*points, (1, 1)]


def _steps(precision: list[float]) -> Points:
    """Each precision holds from the recall before it, so that even one positive draws a line."""
    return [(found / len(precision), y) for before, y in enumerate(precision) for found in (before, before + 1)]
