"""Rescore entries exactly as if some positives had not been annotated yet, without keeping their score matrices."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from scoring.built.hierarchy import terms_by_branch
from scoring.built.release import Release
from scoring.core.arrays import Bools, Floats, Ints, Pairs
from scoring.core.scores import Scores
from scoring.core.sets import EvaluationSet, SetKind
from scoring.leaderboard.significance import wins_and_losses
from scoring.leaderboard.uncertainty import ranks_by_value
from scoring.measures.names import CAFA_MEASURES, LOWER_IS_BETTER, MEASURES, WINS
from scoring.measures.per_gene.trials import measure_in_trials
from scoring.measures.per_term import ties
from scoring.measures.per_term.placement import Placement, place_positives
from scoring.measures.per_term.results import SCORER_VERSION, measures_of
from scoring.threads import threaded_map

PlacedEntry = Mapping[str, np.ndarray[Any, Any]]
"""All that the trials need of one entry."""


class TrialResults(NamedTuple):
    """Each is trials × entries."""

    ranks: Ints
    means: dict[str, Floats]


@dataclass(frozen=True)
class HiddenPositiveTrials:
    release: Release
    truth: EvaluationSet
    kept: Bools
    """Trials × the positives of the scorable terms. The others become negatives."""

    @property
    def rank_by(self) -> str:
        """The leaderboard's rule. The training set has no CAFA measures."""
        by = self.release.rank_by
        return WINS if by in CAFA_MEASURES and self.truth.kind == SetKind.TRAINING else by

    @cached_property
    def key(self) -> str:
        """With the release and an entry's scores, it determines what `place` gives."""
        if self.rank_by not in CAFA_MEASURES:
            return self.truth.digest()
        about = f"{self.truth.digest()} {self.rank_by} {SCORER_VERSION}"
        return hashlib.sha256(about.encode() + self.kept.tobytes()).hexdigest()

    def place(self, scores: Scores) -> PlacedEntry:
        placement = place_positives(scores, self.truth)
        placed: PlacedEntry = {"scores": placement.scores, "above": placement.above, "tied": placement.tied}
        if self.rank_by not in CAFA_MEASURES or not len(self._pairs):
            return placed
        # These need every score of a gene, so all their trials are run now.
        kept = np.ones((len(self.kept), len(self.truth.positives)), bool)
        kept[:, np.isin(self.truth.positives.terms, self._pairs.terms)] = self.kept
        values = measure_in_trials(scores, terms_by_branch(self.release), self.truth, kept, self.rank_by)
        return {**placed, self.rank_by: values}

    def run(self, entries: Sequence[PlacedEntry], which: slice = slice(None), also: Sequence[str] = ()) -> TrialResults:
        """Some of the trials, with the means of AUC, AUPRC, `also` and what the leaderboard is ranked by."""
        rank_by, kept, pairs = self.rank_by, self.kept[which], self._pairs
        names = [name for name in dict.fromkeys(("auc", "auprc", *also, rank_by)) if name in MEASURES]
        starts = np.flatnonzero(np.diff(pairs.terms, prepend=-1))
        given = self.truth.counts(len(self.release.terms))[1][pairs.terms]
        positives = np.add.reduceat(kept, starts, axis=1, dtype=np.int64)
        negatives = given[starts] + np.diff(starts, append=len(pairs)) - positives
        scorable = positives > 0

        def measured(entry: PlacedEntry) -> tuple[Floats, Floats]:
            placement = Placement(pairs, entry["scores"], entry["above"], entry["tied"], given)
            values = _term_measures(placement, kept, starts, positives, negatives, names)
            return values[0].copy(), np.where(scorable, values, 0).sum(axis=2) / scorable.sum(axis=1)

        aucs, means = zip(*threaded_map(measured, entries), strict=True)
        # Rounded, so that equal entries tie whatever the order of their sums.
        by_name = dict(zip(names, np.stack(means, axis=2).round(12), strict=True))
        if rank_by in CAFA_MEASURES:
            by_name[rank_by] = np.column_stack([entry[rank_by][which] for entry in entries]).round(12)
        if rank_by != WINS:
            return TrialResults(ranks_by_value(by_name[rank_by] * (-1 if rank_by in LOWER_IS_BETTER else 1)), by_name)

        def balance(trial: int) -> Ints:
            own, terms = np.array([auc[trial] for auc in aucs]), scorable[trial]
            counts = positives[trial, terms], negatives[trial, terms]
            wins, losses = wins_and_losses(own[:, terms], *counts, self.release.test)
            return wins - losses

        balances = np.array(list(threaded_map(balance, range(len(kept)))))
        return TrialResults(ranks_by_value(balances - ranks_by_value(by_name["auc"]) / (len(entries) + 1)), by_name)

    @cached_property
    def _pairs(self) -> Pairs:
        return self.truth.scorable_positives(len(self.release.terms))


def _term_measures(
    entry: Placement, kept: Bools, starts: Ints, positives: Ints, negatives: Ints, names: Sequence[str]
) -> Floats:
    """Measures × trials × terms. A term that has lost all its positives holds junk."""
    order = np.lexsort((-entry.scores, entry.pairs.terms))
    scores, size = entry.scores[order], len(order)
    new_term = np.diff(entry.pairs.terms, prepend=-1) != 0
    new_tie = new_term | (np.diff(scores, prepend=0) != 0)
    tie_edges = np.append(np.flatnonzero(new_tie), size)

    kept = kept[:, order]
    before = np.pad(kept.cumsum(axis=1), ((0, 0), (1, 0)))
    trial, at = np.nonzero(kept)
    term, tie = (new_term.cumsum() - 1)[at], (new_tie.cumsum() - 1)[at]
    first, tie_start, tie_end = starts[term], tie_edges[tie], tie_edges[tie + 1]
    kept_above = before[trial, tie_start] - before[trial, first]
    kept_tied = before[trial, tie_end] - before[trial, tie_start]
    above = entry.above[order][at] + (tie_start - first - kept_above)
    tied = entry.tied[order][at] + (tie_end - tie_start - kept_tied)
    cell = trial * len(starts) + term

    values = np.zeros((len(names), positives.size))
    if len(names) > 2:
        all_measures = measures_of(Placement(Pairs(at, cell), scores[at], above, tied, negatives.ravel()[cell]))
        values[:, positives.ravel() > 0] = all_measures[[list(MEASURES).index(name) for name in names]]
    else:
        # These two alone take a fifth of the time of all nine.
        counts = np.maximum(positives.ravel(), 1)
        values[0] = 1 - np.bincount(cell, 2 * above + tied, positives.size) / (2 * counts * negatives.ravel())
        values[1] = np.bincount(cell, ties.mean_precision(kept_above, above, kept_tied, tied), positives.size) / counts
    return values.reshape(len(names), *positives.shape)
