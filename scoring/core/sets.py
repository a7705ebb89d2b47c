"""Evaluation sets: for each term, which genes are positive, negative or left out."""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from scoring.core.arrays import Bools, Ints, Pairs


class SetKind(StrEnum):
    """The first three are also the names of their sets, and the values of a gene's split."""

    HELD_OUT = "held-out"
    LIVE = "live"
    TRAINING = "training"
    PROSPECTIVE = "prospective"
    STANDARD = "standard"


@dataclass(frozen=True)
class EvaluationSet:
    """Every gene in `genes` that is neither positive nor left out for a term is a negative for it."""

    name: str
    kind: SetKind
    genes: Ints
    positives: Pairs
    left_out: Pairs = field(default_factory=lambda: Pairs.of([], []))
    blind: bool = False

    def counts(self, term_count: int) -> tuple[Ints, Ints]:
        """The positives and the negatives of each term."""
        positives = np.bincount(self.positives.terms, minlength=term_count)
        left_out = np.bincount(self.left_out.terms, minlength=term_count)
        return positives, len(self.genes) - positives - left_out

    def scorable_terms(self, term_count: int) -> Ints:
        return np.flatnonzero(self._scorable(term_count))

    def scorable_positives(self, term_count: int) -> Pairs:
        return self.positives.where(self._scorable(term_count)[self.positives.terms])

    def digest(self) -> str:
        digest = hashlib.sha256()
        for pairs in (self.positives, self.left_out):
            for part in (self.genes, pairs.genes, pairs.terms):
                digest.update(len(part).to_bytes(8, "little") + part.astype("<i8").tobytes())
        return digest.hexdigest()

    def _scorable(self, term_count: int) -> Bools:
        positives, negatives = self.counts(term_count)
        return (positives > 0) & (negatives > 0)
