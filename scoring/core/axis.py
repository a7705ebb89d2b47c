"""The genes or the terms of a release, as the rows or columns of a matrix."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np
import pyarrow as pa

from scoring.core.arrays import Ints
from scoring.core.arrow import as_numpy

UNKNOWN = -1


class Axis:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._exact = {name: position for position, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self.names)

    def position(self, name: str) -> int:
        """Letter case and surrounding spaces count only where they tell two names apart."""
        found = self._exact.get(name)
        return self._folded.get(name.strip().casefold(), UNKNOWN) if found is None else found

    def positions(self, names: Iterable[str]) -> Ints:
        names = list(names)
        found = np.fromiter(map(self._exact.get, names, repeat(UNKNOWN)), np.int64, len(names))
        for inexact in np.flatnonzero(found == UNKNOWN):
            found[inexact] = self.position(names[inexact])
        return found

    def column_positions(self, column: pa.Array | pa.ChunkedArray) -> Ints:
        """The same for a long column, looking each distinct name up once."""
        if isinstance(column, pa.ChunkedArray):
            return np.concatenate([np.empty(0, np.int64), *map(self.column_positions, column.chunks)])
        encoded = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
        indices, nulls = as_numpy(encoded.indices)
        known = np.append(self.positions(encoded.dictionary.to_pylist()), UNKNOWN)
        found: Ints = known[indices if nulls is None else np.where(nulls, -1, indices)]
        return found

    @cached_property
    def _folded(self) -> dict[str, int]:
        folded: dict[str, int] = {}
        for position, name in enumerate(self.names):
            key = name.casefold()
            folded[key] = UNKNOWN if key in folded else position
        return folded
