"""The score matrix that every form of prediction file is read into."""

from dataclasses import dataclass, field

import numpy as np

from scoring.core.arrays import Bools, Floats
from scoring.core.scores import Matrix, Scores


@dataclass
class Predictions:
    """A prediction file's scores as genes × terms in the release's order, and what was passed over."""

    form: str
    scores: Scores
    attempted: Bools
    listed: int = 0
    blank_cells: int = 0
    ignored_scores: int = 0
    """Of terms outside the challenge. The per-term measures ignore them; Fmax and Smin propagate them first."""
    ignored_terms: list[str] = field(default_factory=list)

    def dense(self) -> Matrix:
        """Every score at once, which for a sparse entry can take far more memory than the entry itself."""
        return self.scores.dense()

    def of_term(self, term: int) -> Floats:
        return self.scores.at(np.arange(self.scores.shape[0]), term)
