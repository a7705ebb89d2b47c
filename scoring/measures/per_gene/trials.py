"""One of a challenge's CAFA measures under many subsets of a set's positives.

What an entry predicts does not depend on the truth. So the sweep counts it once, and the sums
over genes are matrix products, for all trials together.
"""

from collections.abc import Mapping

import numpy as np

from scoring.core.arrays import Bools, Floats
from scoring.core.scores import Matrix, Scores
from scoring.core.sets import EvaluationSet
from scoring.measures.per_gene.hosted import CURVES, RULES, BranchTerms, best_value
from scoring.measures.per_gene.sweep import (
    PLAIN,
    WEIGHTED,
    Benchmark,
    CountedBlock,
    EnterLevels,
    count_blocks,
    curves_of,
    ratio,
)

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
            totals += present * _branch_values(
                *part.prepare(Scores.of(scores), truth), kept[:, inside], CURVES[measure]
            )
            branches += present
    return totals / branches


def _branch_values(benchmark: Benchmark, enter_levels: EnterLevels, kept: Bools, curve: str) -> Floats:
    def summarize(block: CountedBlock) -> tuple[Floats, Matrix]:
        return (block.right + block.wrong)[:, :, :1:-1].cumsum(axis=2)[:, :, ::-1], block.positive_levels

    positives, ending = benchmark.positives, WEIGHTED * curve.endswith(WEIGHTED)
    totals, levels = zip(*count_blocks(benchmark, enter_levels, RULES, summarize), strict=True)
    by_ending = dict(zip(benchmark.weightings, np.hstack(totals)[:, : benchmark.gene_count], strict=True))
    weights, predicted, reaches = benchmark.weightings[ending], by_ending[ending], np.sign(by_ending[PLAIN])
    found = np.empty((len(positives), len(LEVELS)))
    by_block = np.argsort(positives.genes // benchmark.block_width(RULES.thresholds), kind="stable")
    found[by_block] = np.concatenate(levels)[:, None] >= LEVELS
    precise = ratio(found, predicted[positives.genes])

    def by_gene(trials: Floats | Bools) -> Floats:
        return np.array([np.bincount(positives.genes, trial, benchmark.gene_count) for trial in trials])

    values = []
    for start in range(0, len(kept), TRIALS_AT_ONCE):
        some = kept[start : start + TRIALS_AT_ONCE]
        true = some * weights[positives.terms]
        of_gene = by_gene(true)
        counted, tp = (of_gene > 0).astype(np.float64), true @ found
        n, fp, fn = counted @ (predicted > 0), counted @ predicted - tp, true.sum(axis=1, keepdims=True) - tp
        sums = np.stack([n, tp, fp, fn, true @ precise, ratio(true, of_gene[:, positives.genes]) @ found], axis=1)
        for own, gene_count, reached in zip(sums, counted.sum(axis=1), by_gene(some) @ reaches, strict=True):
            curves = curves_of(own, int(gene_count), RULES.norm, ending)
            values.append(best_value(curves | {"n": reached}, curve))
    return np.array(values)
