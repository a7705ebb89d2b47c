"""Two entries side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from funcarena.notebook import ShownAsTable
from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.core.sets import EvaluationSet
from scoring.leaderboard.significance import CRITICAL_Z, z_score
from scoring.measures.per_term.results import TermResults

# Means of the same shares can differ by this much through rounding.
ROUNDING = 1e-12


class Comparison(ShownAsTable):
    """What `Results.compare` gives. Both tables start where the first entry leads most, and end where it trails most.

    `terms` has each entry's AUC, their `difference`, its `z`, and which is `better` by the leaderboard's test.
    `genes` has, for each gene with a positive, the share of negatives that it beats, as a mean over its terms.
    There, `better` names the higher share, without a test.
    """

    def __init__(self, release: Release, truth: EvaluationSet, pair: Mapping[str, TermResults]) -> None:
        self._names, self._set = list(pair), truth.name
        scorable = truth.scorable_terms(len(release.terms))
        positives, negatives = (counts[scorable] for counts in truth.counts(len(release.terms)))
        first, second = (results["auc"] for results in pair.values())
        z = z_score(first, second, positives, negatives, release.test)
        about = {"term": release.terms.names, "name": release.term_names, "category": release.term_categories}
        terms = pd.DataFrame({column: np.array(cells)[scorable] for column, cells in about.items()})
        terms = self._side_by_side(terms.assign(positives=positives), "auc", first, second)
        self.terms = _best_first(terms.assign(z=z, better=self._better(z, CRITICAL_Z)))

        owners = truth.scorable_positives(len(release.terms)).genes
        rows, slots, counts = np.unique(owners, return_inverse=True, return_counts=True)
        first, second = (np.bincount(slots, results.share_below) / counts for results in pair.values())
        genes = pd.DataFrame({"gene": np.array(release.genes.names)[rows], "positives": counts})
        genes = self._side_by_side(genes, "share", first, second)
        self.genes = _best_first(genes.assign(better=self._better(first - second, ROUNDING)))

    def _side_by_side(self, table: pd.DataFrame, measure: str, first: Floats, second: Floats) -> pd.DataFrame:
        columns = {f"{measure}_{name}": values for name, values in zip(self._names, (first, second), strict=True)}
        return table.assign(**columns, difference=first - second)

    def _better(self, lead: Floats, margin: float) -> pd.Series[str]:
        return pd.Series(np.where(lead > 0, *self._names)).where(np.abs(lead) > margin)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        rows = [
            (name, (self.terms["better"] == name).sum(), (self.genes["better"] == name).sum()) for name in self._names
        ]
        title = f"{self._set}: {len(self.terms):,} terms and {len(self.genes):,} genes; see .terms and .genes"
        return title, pd.DataFrame(rows, columns=["entry", "terms significantly better", "genes placed higher"])


def _best_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("difference", ascending=False, kind="stable", ignore_index=True)
