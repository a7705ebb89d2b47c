"""The measures of each term. docs/scoring.md defines them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Self

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.scores import Matrix, Scores
from scoring.core.sets import EvaluationSet
from scoring.measures.names import MEASURES, RECALL_PERCENTS
from scoring.measures.per_term import ties
from scoring.measures.per_term.placement import Placement, place_positives

# Raise this whenever a number could change: the site then scores every submission again.
SCORER_VERSION = 2


@dataclass(frozen=True)
class TermResults:
    """One entry on one evaluation set."""

    measures: Floats
    """Measures × scorable terms, in the order of MEASURES."""
    share_below: Floats
    """For each positive of those terms, the share of negatives that it beats."""
    attempted: Bools
    """For each of the release's terms, whether the entry lists a score."""
    branches: dict[str, list[float]] = field(default_factory=dict)
    """The values of CAFA_MEASURES for each branch that has a positive. The training set has none."""

    def __getitem__(self, measure: str) -> Floats:
        values: Floats = self.measures[list(MEASURES).index(measure)]
        return values

    def save(self, file: IO[bytes]) -> None:
        np.savez(
            file,
            measures=self.measures,
            share_below=self.share_below,
            attempted=self.attempted,
            branches=np.array(list(self.branches), str),
            branch_measures=np.array(list(self.branches.values())),
        )

    @classmethod
    def load(cls, file: IO[bytes] | Path) -> Self:
        with np.load(file, allow_pickle=False) as arrays:
            names, values = (arrays[key].tolist() for key in ("branches", "branch_measures"))
            branches = dict(zip(names, values, strict=True))
            return cls(arrays["measures"], arrays["share_below"], arrays["attempted"], branches)


def measure(scores: Scores | Matrix, attempted: Bools, truth: EvaluationSet) -> TermResults:
    """Score a genes × terms matrix. A tie counts as the mean over all its orderings.

    >>> from scoring.core.arrays import Pairs
    >>> from scoring.core.sets import SetKind
    >>> truth = EvaluationSet("example", SetKind.HELD_OUT, np.arange(4), Pairs.of([0, 1], [0, 0]))
    >>> measure(np.array([[0.9], [0.5], [0.5], [0.1]]), np.array([True]), truth)["auc"]
    array([0.875])
    """
    placement = place_positives(scores, truth)
    return TermResults(measures_of(placement), placement.share_below(), attempted)


def measures_of(placement: Placement) -> Floats:
    if not len(placement.pairs):
        return np.empty((len(MEASURES), 0))
    # Best first within each term. This also makes every sum independent of the order of genes.
    order = np.argsort(-placement.scores)
    # NumPy sorts small integers by radix, which `lexsort` cannot use.
    terms = placement.pairs.terms.astype(np.min_scalar_type(placement.pairs.terms[-1]))
    order = order[np.argsort(terms[order], kind="stable")]
    above, tied, negatives = placement.above[order], placement.tied[order], placement.negatives
    new_term = np.diff(placement.pairs.terms, prepend=-1) != 0
    starts, positives = _runs(new_term)
    new_tie = new_term | (np.diff(placement.scores[order], prepend=0) != 0)
    tie_starts, tie_sizes = _runs(new_tie)
    tied_positives = np.repeat(tie_sizes, tie_sizes)
    positives_above = np.repeat(tie_starts, tie_sizes) - np.repeat(starts, positives)

    def mean(per_positive: np.ndarray[Any, Any]) -> Floats:
        means: Floats = np.add.reduceat(per_positive, starts) / positives
        return means

    needed = -(-np.outer(RECALL_PERCENTS, positives) // 100)
    at, found = (starts + needed - 1).ravel(), needed.ravel()
    reciprocal = ties.mean_reciprocal(found + above[at], tied[at], found - positives_above[at], tied_positives[at])
    first_50 = np.minimum(negatives, 50)
    return np.vstack(
        [
            # Summed as integers, so that equal AUCs are equal to the last bit.
            1 - np.add.reduceat(2 * above + tied, starts) / (2 * positives * negatives[starts]),
            mean(ties.mean_shortfall(first_50, above, tied) / first_50),
            mean(ties.share_within(negatives // 100, above, tied)),
            np.where(tied[at] == 0, found / (found + above[at]), found * reciprocal).reshape(needed.shape),
            mean(ties.mean_precision(positives_above, above, tied_positives, tied)),
        ]
    )


def _runs(begins: Bools) -> tuple[Ints, Ints]:
    starts = np.flatnonzero(begins)
    return starts, np.diff(starts, append=len(begins))
