"""The ranking rule. Leaderboards, their resamples and the robustness trials all rank here."""

from collections.abc import Mapping

import numpy as np

from scoring.core.arrays import Floats, Ints
from scoring.measures.names import LOWER_IS_BETTER, WINS


def rank_entries(rank_by: str, values: Mapping[str, Floats]) -> Ints:
    """Ranks as boards × entries, from each measure's values in that shape. Those of `wins` are wins minus losses.

    >>> rank_entries("wins", {"wins": np.array([[2.0, 2, -4, 2]]), "auc": np.array([[0.7, 0.8, 0.9, 0.7]])})
    array([[2, 1, 4, 2]])
    """
    if rank_by == WINS:
        # Wins are whole numbers, so a fraction for the AUC only breaks their ties.
        by_auc = ranks_by_value(values["auc"])
        return ranks_by_value(values[WINS] - by_auc / (by_auc.shape[1] + 1))
    return ranks_by_value(-values[rank_by] if rank_by in LOWER_IS_BETTER else values[rank_by])


def ranks_by_value(samples: Floats) -> Ints:
    """Within each row, 1 for the highest value; equal values share the better rank."""
    order = np.argsort(-samples, axis=1)
    ordered = np.take_along_axis(samples, order, axis=1)
    places = np.where(np.diff(ordered, axis=1, prepend=np.inf) != 0, np.arange(1, samples.shape[1] + 1), 0)
    ranks = np.empty(samples.shape, np.int64)
    np.put_along_axis(ranks, order, np.maximum.accumulate(places, axis=1), axis=1)
    return ranks
