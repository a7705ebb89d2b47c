"""Collect scores that come pair by pair: in sorted runs while they are few, then in a matrix."""

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.scores import Scores

# Sorting a pair takes several times the memory of a cell, so a fuller matrix gains nothing from being sparse.
CELLS_PER_SPARSE_PAIR = 8

type Run = tuple[Ints, Floats]


class PairStore:
    """A pair is given by its place, which is gene × number of terms + term."""

    def __init__(self, shape: tuple[int, int], expected: int = 0) -> None:
        """`expected` is about how many pairs will come. It only saves sorting the first ones of a full matrix."""
        self.shape, self._size = shape, shape[0] * shape[1]
        self._runs: list[Run] = []
        self._matrix: tuple[Floats, Bools] | None = None
        self._make_room(expected)

    def add_highest(self, places: Ints, values: Floats) -> None:
        """A pair that comes twice keeps its higher score."""
        self._make_room(len(places))
        if self._matrix:
            np.maximum.at(self._matrix[0], places, values)
            self._matrix[1][places] = True
        elif len(places):
            self._runs.append(_merged([(places, values)]))
            # Each run is over twice the next, so there are few, and no pair is merged often.
            while len(self._runs) > 1 and len(self._runs[-2][0]) <= 2 * len(self._runs[-1][0]):
                self._runs[-2:] = [_merged(self._runs[-2:])]

    def add(self, places: Ints, values: Floats) -> tuple[int, float] | None:
        """If a pair comes with a second score: which of these is the first to do so, and the score it had."""
        self._make_room(len(places))
        seen, earlier = self._find(places)
        if self._matrix:
            cells, filled = self._matrix
            cells[places], filled[places] = values, True
            kept = cells[places]
        else:
            self.add_highest(places, values)
            kept = self._find(places)[1]
        if (earlier != values[seen]).any() or (kept != values).any():
            known = dict(zip(places[seen].tolist(), earlier.tolist(), strict=True))
            for row, (place, value) in enumerate(zip(places.tolist(), values.tolist(), strict=True)):
                if known.setdefault(place, value) != value:
                    return row, known[place]
        return None

    def finish(self) -> tuple[Scores, int]:
        """The scores, and how many distinct pairs were given."""
        if self._matrix:
            return Scores.of(self._matrix[0].reshape(self.shape)), int(np.count_nonzero(self._matrix[1]))
        places, values = _merged([(np.empty(0, np.int64), np.empty(0)), *self._runs])
        return Scores.at_places(self.shape, places, values), len(places)

    def _find(self, places: Ints) -> tuple[Bools, Floats]:
        """Which of the pairs have a score, and the scores of those."""
        if self._matrix:
            seen = self._matrix[1][places]
            return seen, self._matrix[0][places[seen]]
        # A search for ascending places stays in the processor's cache.
        order = np.argsort(places, kind="stable")
        wanted, found = places[order], np.full(len(places), -1.0)
        for held, values in self._runs:
            at = np.minimum(held.searchsorted(wanted), len(held) - 1)
            hit = held[at] == wanted
            found[order[hit]] = values[at[hit]]
        return found >= 0, found[found >= 0]

    def _make_room(self, coming: int) -> None:
        held = sum(len(places) for places, _ in self._runs)
        if not self._matrix and (held + coming) * CELLS_PER_SPARSE_PAIR > self._size:
            self._matrix = np.zeros(self._size), np.zeros(self._size, bool)
            while self._runs:
                self.add_highest(*self._runs.pop())


def _merged(runs: list[Run]) -> Run:
    places, values = (np.concatenate(parts) for parts in zip(*runs, strict=True))
    order = np.argsort(places, kind="stable")
    places, values = places[order], values[order]
    starts = np.flatnonzero(np.diff(places, prepend=-1))
    return (places, values) if len(starts) == len(places) else (places[starts], np.maximum.reduceat(values, starts))
