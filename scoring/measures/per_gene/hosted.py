"""Fmax, weighted Fmax and Smin of a challenge's entries, over the challenge's terms."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from scoring.core.arrays import Floats, Ints, Pairs
from scoring.core.graph import Graph, Grid
from scoring.core.scores import Scores
from scoring.core.sets import EvaluationSet
from scoring.measures.names import CAFA_MEASURES
from scoring.measures.per_gene.sweep import PLAIN, WEIGHTED, Benchmark, Curves, EnterLevels, SweepRules, best_row, sweep
from scoring.measures.per_gene.thresholds import Thresholds

RULES = SweepRules(Thresholds(0.01))
CURVES = dict(zip(CAFA_MEASURES, ("f", "f_w", "s_w"), strict=True))


class BranchTerms(NamedTuple):
    """The challenge's terms in one branch."""

    terms: Ints
    graph: Graph
    accretion: Floats

    def prepare(self, scores: Scores, truth: EvaluationSet) -> tuple[Benchmark, EnterLevels]:
        """What a sweep needs, for the genes that have a positive in this branch."""
        genes = np.flatnonzero(np.bincount(truth.positives.genes[np.isin(truth.positives.terms, self.terms)]))
        positives, known = (self._inside(pairs, genes) for pairs in (truth.positives, truth.left_out))
        weightings = {PLAIN: np.ones(len(self.terms)), WEIGHTED: self.accretion}

        def enter_levels(grid: Grid, start: int) -> None:
            some = genes[start : start + grid.shape[1]]
            levels = scores.block(some, self.terms, RULES.thresholds.levels)
            if scores.inherited:
                np.maximum(levels, scores.inherited.block(some, self.terms, RULES.thresholds.levels), out=levels)
            grid[:, : len(some)] = levels.T

        return Benchmark(self.graph, len(genes), positives, known, weightings, True), enter_levels

    def _inside(self, pairs: Pairs, genes: Ints) -> Pairs:
        """The pairs of these genes and this branch, numbered among them."""
        pairs = pairs.where(np.isin(pairs.genes, genes) & np.isin(pairs.terms, self.terms))
        return Pairs(np.searchsorted(genes, pairs.genes), np.searchsorted(self.terms, pairs.terms))


def branch_measures(scores: Scores, parts: Mapping[str, BranchTerms], truth: EvaluationSet) -> dict[str, list[float]]:
    """The values of CAFA_MEASURES, for each branch in which some gene of the set has a positive."""
    found = {}
    for branch, part in parts.items():
        if np.isin(truth.positives.terms, part.terms).any():
            curves = sweep(*part.prepare(scores, truth), RULES)
            found[branch] = [best_value(curves, name) for name in CURVES.values()]
    return found


def best_value(curves: Curves, name: str) -> float:
    """An entry that reaches no threshold has the first one's values: F is 0, and S all there was to find."""
    return float(curves[name][best_row(curves, name) or 0])
