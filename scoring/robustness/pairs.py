"""How often each pair of entries keeps its order. A thousand entries make four million rows, so none is kept."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.core.arrays import Floats, Ints

RANDOM, LEAST_STUDIED = "random", "least-studied"
SHARES = (0.1, 0.25, 0.5, 0.75)
WAYS = [(hiding, share) for hiding in (RANDOM, LEAST_STUDIED) for share in SHARES]
DRAWS = 40
PAIR_COLUMNS = ("hiding", "share", "entry", "other", "keeps_order", "keeps_auprc_order")


class PairOrders(Sequence[Any]):
    """Rows of PAIR_COLUMNS. `kept` counts draws: ways of hiding × pairs × (by rank, by AUPRC)."""

    def __init__(self, entries: Sequence[str], kept: NDArray[np.uint8]) -> None:
        self.entries, self.kept = entries, kept

    def __len__(self) -> int:
        return self.kept.size // 2

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return [self[row] for row in range(len(self))[at]]
        way, pair = divmod(range(len(self))[at], self.kept.shape[1])
        names = (self.entries[end[pair]] for end in self._ends)
        return [*WAYS[way], *names, *(count / DRAWS for count in self.kept[way, pair].tolist())]

    def leading(self, most: int) -> PairOrders:
        """Among the first entries only."""
        return PairOrders(self.entries[:most], self.kept[:, self._ends[1] < most])

    @cached_property
    def _ends(self) -> tuple[Ints, Ints]:
        return np.triu_indices(len(self.entries), 1)


def draws_in_order(whole: Floats | Ints, trials: Floats | Ints) -> NDArray[np.uint8]:
    """For each pair of entries, how many of the trials, which are draws × entries, order it as `whole` does."""
    first, second = np.triu_indices(len(whole), 1)
    order, count = np.sign(whole[first] - whole[second]), np.zeros(len(first), np.uint8)
    for trial in trials:
        count += np.sign(trial[first] - trial[second]) == order
    return count
