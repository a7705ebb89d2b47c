"""Wins and losses: a two-sided Z-test on two entries' AUCs for one term."""

from statistics import NormalDist

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints
from scoring.measures.names import ZTest

CRITICAL_Z = NormalDist().inv_cdf(1 - 0.05 / 2)


def auc_variance(auc: Floats, positives: Ints, negatives: Ints) -> Floats:
    """The square of Hanley and McNeil's (1982) standard error, factored so that it is never negative."""
    spread = 1 + (positives - 1) * (1 - auc) / (2 - auc) + (negatives - 1) * auc / (1 + auc)
    variance: Floats = auc * (1 - auc) * spread / (positives * negatives)
    return variance


def z_score(first: Floats, second: Floats, positives: Ints, negatives: Ints, test: ZTest) -> Floats:
    if test == "pooled":
        variance = 2 * auc_variance((first + second) / 2, positives, negatives)
    else:
        variance = auc_variance(first, positives, negatives) + auc_variance(second, positives, negatives)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(first == second, 0.0, (first - second) / np.sqrt(variance))


def beats(first: Floats, second: Floats, positives: Ints, negatives: Ints, test: ZTest) -> Bools:
    return z_score(first, second, positives, negatives, test) > CRITICAL_Z


def wins_and_losses(aucs: Floats, positives: Ints, negatives: Ints, test: ZTest) -> tuple[Ints, Ints]:
    """Each entry's totals over all terms and opponents; `aucs` is entries × terms.

    Z grows with the gap between two AUCs, so an entry beats exactly the lowest few of a term.
    A binary search finds how many, in place of testing every pair.
    """
    entries, terms = aucs.shape
    order = np.argsort(aucs.T, axis=1)
    ranked = np.take_along_axis(aucs.T, order, axis=1)
    beaten = np.zeros(ranked.shape, np.int64)
    for power in reversed(range(entries.bit_length())):
        trial = np.minimum(beaten + (1 << power), entries)
        opponents = np.take_along_axis(ranked, trial - 1, axis=1)
        beaten = np.where(beats(ranked, opponents, positives[:, None], negatives[:, None], test), trial, beaten)
    # The entry at place k loses to all that beat more than k.
    cells = (beaten + entries * np.arange(terms)[:, None]).ravel()
    lost = entries - np.bincount(cells, minlength=ranked.size).reshape(ranked.shape).cumsum(axis=1)
    wins, losses = (np.bincount(order.ravel(), part.ravel(), entries).astype(np.int64) for part in (beaten, lost))
    return wins, losses
