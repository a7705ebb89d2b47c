"""An entry's scores, as genes × terms in the release's order."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from scoring.core.arrays import Floats, Ints, spans

type Matrix = np.ndarray[Any, Any]

# A few genes at a time stay in the processor's cache.
GENES_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class Scores:
    """Dense or sparse. The sparse form holds only the scores above 0."""

    shape: tuple[int, int]
    values: Matrix
    """Genes × terms, or one score for each of `places`."""
    places: Ints | None = None
    """In the sparse form, gene × number of terms + term, ascending."""
    inherited: Scores | None = None
    """For each pair, the highest score that reaches it from terms outside the challenge, if the entry has any."""

    @classmethod
    def of(cls, scores: Scores | Matrix) -> Scores:
        """An array is not copied."""
        return scores if isinstance(scores, Scores) else cls((scores.shape[0], scores.shape[1]), scores)

    @classmethod
    def at_places(cls, shape: tuple[int, int], places: Ints, values: Floats) -> Scores:
        """The places must be distinct and ascending."""
        return cls(shape, values[values != 0], places[values != 0])

    @property
    def sparse(self) -> bool:
        return self.places is not None

    @cached_property
    def nonzero(self) -> tuple[Ints, Ints, Matrix]:
        """The gene, the term and the score of each pair that does not score 0, by gene and then term."""
        if self.places is None:
            genes, terms = self.values.nonzero()
            return genes, terms, self.values[genes, terms]
        return *np.divmod(self.places, self.shape[1]), self.values

    def block(self, genes: Ints, terms: Ints, convert: Callable[[Matrix], Matrix] = np.asarray) -> Matrix:
        """A new array of these genes × these distinct terms. `convert` works cell by cell, and keeps 0 at 0."""
        if self.places is None:
            parts = np.split(genes, range(GENES_AT_ONCE, len(genes), GENES_AT_ONCE))
            return np.vstack([convert(self.values[some].take(terms, axis=1)) for some in parts])
        width = self.shape[1]
        first, last = np.searchsorted(self.places, [genes * width, (genes + 1) * width])
        rows, at = spans(first, last - first)
        column_of = np.full(width, -1)
        column_of[terms] = np.arange(len(terms))
        columns = column_of[self.places[at] % width]
        wanted = columns >= 0
        values = convert(self.values[at[wanted]])
        block = np.zeros((len(genes), len(terms)), values.dtype)
        block[rows[wanted], columns[wanted]] = values
        return block

    def dense(self) -> Matrix:
        if self.places is None:
            return self.values
        matrix = np.zeros(self.shape)
        matrix.put(self.places, self.values)
        return matrix

    def at(self, genes: Ints, terms: Ints | int) -> Floats:
        """The score of each of these pairs."""
        if self.places is None:
            return np.asarray(self.values[genes, terms], np.float64)
        wanted = genes * self.shape[1] + terms
        first, last = np.searchsorted(self.places, [wanted, wanted + 1])
        found = np.zeros(len(wanted))
        found[first < last] = self.values[first[first < last]]
        return found
