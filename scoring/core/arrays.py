"""Array types that the whole package shares."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def spans(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Many ranges laid end to end: which range each element is of, and the element.

    >>> spans(np.array([7, 0, 3]), np.array([2, 0, 1]))
    (array([0, 0, 2]), array([7, 8, 3]))
    """
    which = np.repeat(np.arange(len(sizes)), sizes)
    return which, np.arange(len(which)) + (starts + sizes - np.cumsum(sizes))[which]


@dataclass(frozen=True)
class Pairs:
    """A set of (gene, term) positions, sorted by term and then gene.

    A sparse matrix would do, but importing SciPy takes longer than scoring a small file.
    """

    genes: Ints
    terms: Ints

    @classmethod
    def of(cls, genes: ArrayLike, terms: ArrayLike) -> Self:
        keys = np.sort(np.asarray(terms, np.int64) << 32 | np.asarray(genes, np.int64))
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return cls(keys & 0xFFFFFFFF, keys >> 32)

    def __len__(self) -> int:
        return len(self.genes)

    def of_terms(self, start: int, stop: int) -> Pairs:
        first, last = np.searchsorted(self.terms, (start, stop))
        return Pairs(self.genes[first:last], self.terms[first:last])

    def where(self, keep: Bools) -> Pairs:
        return Pairs(self.genes[keep], self.terms[keep])
