"""One version of a gold standard, as masks over a list of genes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.core.arrays import Bools
from scoring.core.standard import StandardVersion


class VersionLabels(NamedTuple):
    positive: Bools
    negative: Bools

    @classmethod
    def of(cls, version: StandardVersion, genes: Sequence[str]) -> VersionLabels:
        return cls(*(np.array([gene in side for gene in genes]) for side in (version.positives, version.negatives)))
