"""The score matrix that every form of prediction file is read into."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scoring.core.arrays import Bools


@dataclass
class Predictions:
    """A prediction file's scores as genes × terms in the release's order, and what was passed over."""

    form: str
    scores: np.ndarray[Any, Any]
    attempted: Bools
    listed: int = 0
    blank_cells: int = 0
    ignored_scores: int = 0
    ignored_terms: list[str] = field(default_factory=list)
