"""Fmax, weighted Fmax and Smin of a challenge's entries, over the challenge's terms."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from scoring.core.arrays import Floats, Ints, Pairs
from scoring.core.graph import Graph, Grid
from scoring.core.scores import Scores
from scoring.core.sets import EvaluationSet
from scoring.measures.names import CAFA_MEASURES
from scoring.measures.per_gene.sweep import PLAIN, WEIGHTED, Benchmark, Curves, SweepRules, best_row, sweep
from scoring.measures.per_gene.thresholds import Thresholds

RULES = SweepRules(Thresholds(0.01))
CURVES = dict(zip(CAFA_MEASURES, ("f", "f_w", "s_w"), strict=True))


class BranchTerms(NamedTuple):
    """The challenge's terms in one branch."""

    terms: Ints
    graph: Graph
    accretion: Floats

    def genes_of(self, truth: EvaluationSet) -> Ints:
        """Those with a positive in this branch."""
        return np.flatnonzero(np.bincount(truth.positives.genes[np.isin(truth.positives.terms, self.terms)]))

    def inside(self, pairs: Pairs, genes: Ints) -> Pairs:
        """The pairs of these genes and this branch, numbered among them."""
        pairs = pairs.where(np.isin(pairs.genes, genes) & np.isin(pairs.terms, self.terms))
        return Pairs(np.searchsorted(genes, pairs.genes), np.searchsorted(self.terms, pairs.terms))

    def levels(self, scores: Scores, genes: Ints) -> Grid:
        """With what the terms outside the challenge pass up, but not yet propagated among its own."""
        levels = scores.block(genes, self.terms, RULES.thresholds.levels).T
        return np.maximum(levels, self.levels(scores.inherited, genes)) if scores.inherited else levels


def branch_measures(scores: Scores, parts: Mapping[str, BranchTerms], truth: EvaluationSet) -> dict[str, list[float]]:
    """The values of CAFA_MEASURES, for each branch in which some gene of the set has a positive."""
    found = {}
    for branch, part in parts.items():
        if len(genes := part.genes_of(truth)):
            curves = _curves(scores, truth, genes, part)
            found[branch] = [best_value(curves, name) for name in CURVES.values()]
    return found


def best_value(curves: Curves, name: str) -> float:
    """An entry that reaches no threshold has the first one's values: F is 0, and S all there was to find."""
    return float(curves[name][best_row(curves, name) or 0])


def _curves(scores: Scores, truth: EvaluationSet, genes: Ints, part: BranchTerms) -> Curves:
    positives, known = (part.inside(pairs, genes) for pairs in (truth.positives, truth.left_out))
    weightings = {PLAIN: np.ones(len(part.terms)), WEIGHTED: part.accretion}

    def enter_levels(grid: Grid, start: int) -> None:
        some = genes[start : start + grid.shape[1]]
        grid[:, : len(some)] = part.levels(scores, some)

    return sweep(Benchmark(part.graph, len(genes), positives, known, weightings, True), enter_levels, RULES)
