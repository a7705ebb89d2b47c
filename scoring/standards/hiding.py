"""Rescore entries exactly as if some positives had not been annotated yet, without their score matrices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Bools, Floats, Ints, Pairs
from scoring.evaluation import ties
from scoring.evaluation.measures import measures_of
from scoring.evaluation.names import MEASURES, WINS
from scoring.evaluation.placement import Placement
from scoring.evaluation.significance import wins_and_losses
from scoring.evaluation.uncertainty import ranks_by_value
from scoring.folder.release import Release


class Trials(NamedTuple):
    """Each is trials × entries."""

    ranks: Ints
    means: dict[str, Floats]


def ranking_in_trials(rank_by: str) -> str:
    """CAFA's measures need every score of every gene, so wins stand in for them."""
    return rank_by if rank_by in MEASURES else WINS


def run_trials(release: Release, entries: Sequence[Placement], kept: Bools, also: Sequence[str] = ()) -> Trials:
    """`kept` is trials × positives; the others become negatives. Ranks follow the leaderboard's rule."""
    rank_by = ranking_in_trials(release.rank_by)
    names = list(dict.fromkeys(("auc", "auprc", *also, "auc" if rank_by == WINS else rank_by)))
    starts = np.flatnonzero(np.diff(entries[0].pairs.terms, prepend=-1))
    positives = np.add.reduceat(kept, starts, axis=1, dtype=np.int64)
    negatives = entries[0].negatives[starts] + np.diff(starts, append=kept.shape[1]) - positives
    scorable = positives > 0
    aucs, means = [], []
    for entry in entries:
        values = _term_measures(entry, kept, starts, positives, negatives, names)
        aucs.append(values[0])
        means.append(np.where(scorable, values, 0).sum(axis=2) / scorable.sum(axis=1))
    # Rounded, so that equal entries tie whatever the order of their sums.
    by_name = dict(zip(names, np.stack(means, axis=2).round(12), strict=True))
    if rank_by != WINS:
        return Trials(ranks_by_value(by_name[rank_by]), by_name)
    balances = []
    for trial, (own, terms) in enumerate(zip(np.stack(aucs, axis=1), scorable, strict=True)):
        wins, losses = wins_and_losses(own[:, terms], positives[trial, terms], negatives[trial, terms], release.test)
        balances.append(wins - losses)
    return Trials(ranks_by_value(np.array(balances) - ranks_by_value(by_name["auc"]) / (len(entries) + 1)), by_name)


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
