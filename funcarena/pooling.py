"""Pool the results of cross-validation's folds. docs/library.md gives the reasons."""

from collections.abc import Sequence

import numpy as np

from scoring.built.release import Release
from scoring.core.arrays import Ints, Pairs
from scoring.core.sets import EvaluationSet, SetKind
from scoring.measures.names import MEASURES
from scoring.measures.per_term.results import TermResults

SET_NAME = "cross-validation"


class FoldPool:
    """Joins the folds into one set, in which each positive keeps its place among its own fold's negatives."""

    def __init__(self, release: Release, folds: Sequence[EvaluationSet]) -> None:
        self._count, labels = len(release.terms), release.labels
        # A build chooses only terms with this many training genes, so a held-out set never judges a smaller one.
        fewest = release.settings["terms"]["bins"][0]
        self._judged = [release.term_sizes - fold.counts(self._count)[0] >= fewest for fold in folds]
        self._terms = [fold.scorable_terms(self._count) for fold in folds]
        own = [fold.scorable_positives(self._count) for fold in folds]
        self._kept = np.concatenate([judged[pairs.terms] for judged, pairs in zip(self._judged, own, strict=True)])
        genes: Ints = np.concatenate([pairs.genes for pairs in own])[self._kept]
        terms: Ints = np.concatenate([pairs.terms for pairs in own])[self._kept]
        self._order = np.lexsort((genes, terms))
        left_out = labels.where(~np.isin(labels.genes * self._count + labels.terms, genes * self._count + terms))
        self.truth = EvaluationSet(SET_NAME, SetKind.HELD_OUT, release.training_genes, Pairs.of(genes, terms), left_out)

    def pooled(self, folds: Sequence[TermResults]) -> TermResults:
        """AUC is a mean over positives, which the leaderboard resamples. The rest are means over folds."""
        scorable, owners = self.truth.scorable_terms(self._count), self.truth.positives.terms
        measures = np.full((len(folds), len(MEASURES), self._count), np.nan)
        for own, results, terms, judged in zip(measures, folds, self._terms, self._judged, strict=True):
            own[:, terms] = np.where(judged[terms], results.measures, np.nan)
        means = np.nanmean(measures[..., scorable], axis=0)
        share_below = np.concatenate([results.share_below for results in folds])[self._kept][self._order]
        means[list(MEASURES).index("auc")] = np.bincount(owners, share_below)[scorable] / np.bincount(owners)[scorable]
        branches = {
            branch: np.mean([one.branches[branch] for one in folds if branch in one.branches], axis=0).tolist()
            for branch in sorted({branch for results in folds for branch in results.branches})
        }
        return TermResults(means, share_below, np.any([results.attempted for results in folds], axis=0), branches)
