"""In the style of SPELL: rank genes by coexpression with the known ones, in the data sets where those agree."""

from collections.abc import Sequence

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints
from scoring.methods.similarities import blocks, unit_profiles
from scoring.threads import threaded_map

# Fisher's transform is infinite at ±1, which identical profiles reach.
HIGHEST_CORRELATION = 0.99


class BalancedExpression:
    """One data set's correlations in its left singular vectors, which give weak signals as much say as strong ones."""

    def __init__(self, values: Floats) -> None:
        profiles = unit_profiles(values)
        self.measured = np.asarray(profiles.any(axis=1))
        left, strengths, _ = np.linalg.svd(profiles[self.measured], full_matrices=False)
        # The cosine, not Pearson's r: the sign of each singular vector is arbitrary, and a mean over them would be too.
        left = left[:, strengths > 1e-9 * strengths.max(initial=0)]
        self._unit = left / np.linalg.norm(left, axis=1, keepdims=True)
        count = len(left)

        def moments(genes: Ints) -> tuple[float, float]:
            z = self._fisher(genes)
            return z.sum(), np.square(z).sum()

        sums = np.sum(list(threaded_map(moments, blocks(np.arange(count), count))), axis=0)
        self._mean, squares = sums / max(count * (count - 1), 1)
        self._spread = np.sqrt(max(squares - self._mean**2, 0))

    def mean_to(self, known: Bools) -> Floats:
        """Each gene's mean standardized correlation with the known genes other than itself, or NaN."""
        inside = known[self.measured]
        means = np.full(len(known), np.nan)
        if inside.sum() > 1 and self._spread > 1e-6:
            totals = sum(self._fisher(genes).sum(axis=0) for genes in blocks(np.flatnonzero(inside), len(inside)))
            means[self.measured] = (totals / (inside.sum() - inside) - self._mean) / self._spread
        return means

    def _fisher(self, genes: Ints) -> Floats:
        r = np.clip(self._unit[genes] @ self._unit.T, -HIGHEST_CORRELATION, HIGHEST_CORRELATION)
        r[np.arange(len(genes)), genes] = 0
        z: Floats = np.arctanh(r, out=r)
        return z


def spell_scores(data_sets: Sequence[BalancedExpression], known: Bools) -> Floats:
    """NaN for a gene that no data set with any weight has measured."""
    means = np.array([data.mean_to(known) for data in data_sets])
    measured = ~np.isnan(means)
    means = np.nan_to_num(means)
    agreement = means[:, known].sum(axis=1) / np.maximum(measured[:, known].sum(axis=1), 1)
    # A set in which the known genes disagree gets no say, unless that is so in all of them.
    weights = np.maximum(agreement, 0) if (agreement > 0).any() else np.ones(len(means))
    with np.errstate(invalid="ignore"):
        scores: Floats = weights @ means / (weights @ measured)
    return scores
