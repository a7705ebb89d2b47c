"""One of a challenge's CAFA measures under many subsets of a set's positives.

What an entry predicts does not depend on the truth. So its scores are propagated once, and the sums
over genes that a sweep would give are matrix products, for all trials together.
"""

from collections.abc import Mapping

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints, Pairs
from scoring.core.scores import Matrix, Scores
from scoring.core.sets import EvaluationSet
from scoring.measures.per_gene.hosted import CURVES, RULES, BranchTerms, best_value
from scoring.measures.per_gene.sweep import WEIGHTED, WIDEST_BLOCK, curves_of, ratio

TRIALS_AT_ONCE = 64
# A score of this level reaches the threshold in the same place, and all before it.
LEVELS = np.arange(len(RULES.thresholds)) + 2


def measure_in_trials(
    scores: Scores | Matrix, parts: Mapping[str, BranchTerms], truth: EvaluationSet, kept: Bools, measure: str
) -> Floats:
    """For each trial, the mean over the branches that keep a positive. `kept` is trials × the set's positives."""
    totals, branches = np.zeros((2, len(kept)))
    for part in parts.values():
        if (inside := np.isin(truth.positives.terms, part.terms)).any():
            present = kept[:, inside].any(axis=1)
            totals += present * _branch_values(Scores.of(scores), truth, part, kept[:, inside], CURVES[measure])
            branches += present
    return totals / branches


def _branch_values(scores: Scores, truth: EvaluationSet, part: BranchTerms, kept: Bools, curve: str) -> Floats:
    genes = part.genes_of(truth)
    positives = part.inside(truth.positives, genes)
    weights = part.accretion if curve.endswith(WEIGHTED) else np.ones(len(part.terms))
    levels = _propagated_levels(scores, part, genes, part.inside(truth.left_out, genes))
    predicted = np.array([np.bincount(own, weights, LEVELS[-1] + 1)[:1:-1].cumsum()[::-1] for own in levels])
    reaches = (levels.max(axis=1)[:, None] >= LEVELS).astype(np.float64)
    found = (levels[positives.genes, positives.terms][:, None] >= LEVELS).astype(np.float64)
    precise = ratio(found, predicted[positives.genes])

    def by_gene(trials: Floats | Bools) -> Floats:
        return np.array([np.bincount(positives.genes, trial, len(genes)) for trial in trials])

    values = []
    for start in range(0, len(kept), TRIALS_AT_ONCE):
        some = kept[start : start + TRIALS_AT_ONCE]
        true = some * weights[positives.terms]
        of_gene = by_gene(true)
        counted, tp = (of_gene > 0).astype(np.float64), true @ found
        n, fp, fn = counted @ (predicted > 0), counted @ predicted - tp, true.sum(axis=1, keepdims=True) - tp
        sums = np.stack([n, tp, fp, fn, true @ precise, ratio(true, of_gene[:, positives.genes]) @ found], axis=1)
        for own, gene_count, reached in zip(sums, counted.sum(axis=1), by_gene(some) @ reaches, strict=True):
            curves = curves_of(own, int(gene_count), RULES.norm, WEIGHTED * curve.endswith(WEIGHTED))
            values.append(best_value(curves | {"n": reached}, curve))
    return np.array(values)


def _propagated_levels(scores: Scores, part: BranchTerms, genes: Ints, known: Pairs) -> Matrix:
    """Genes × terms, with 0 for a pair that is neither right nor wrong."""
    levels = np.empty((len(genes), len(part.terms)), RULES.thresholds.dtype)
    for start in range(0, len(genes), WIDEST_BLOCK):
        grid = np.ascontiguousarray(part.levels(scores, genes[start : start + WIDEST_BLOCK]))
        part.graph.propagate(grid)
        levels[start : start + WIDEST_BLOCK] = grid.T
    levels[known.genes, known.terms] = 0
    return levels
