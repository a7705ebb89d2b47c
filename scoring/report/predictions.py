"""From the unified scores to new predictions: calibrated, classed by novelty, with an estimated precision."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from scoring.core.arrays import Bools, Floats, Ints, Pairs
from scoring.report.calibration import calibrate
from scoring.report.entries import MeasuredEntries
from scoring.report.novelty import HIGHLY_NOVEL, PriorAnnotations

LEAST_PRECISION_PERCENT, LEAST_TRUE_POSITIVES = 30, 10
KEPT_PER_TERM, KEPT_PER_GENE = 100, 10
CURATED_PER_CATEGORY = 3
GENES_AT_ONCE = 512


@dataclass(frozen=True)
class Cutoffs:
    """Each distinct score of a term's judged genes, from the highest down, and what reaches it."""

    scores: Floats
    true: Ints
    called: Ints

    @classmethod
    def of(cls, scores: Floats, positive: Bools) -> Self:
        levels, level_of = np.unique(-scores, return_inverse=True)
        true = np.bincount(level_of[positive], minlength=len(levels))
        return cls(-levels, true.cumsum(), np.bincount(level_of).cumsum())

    def confident(self, floor: float) -> int | None:
        """The place of the lowest score above `floor` that is precise enough, on enough positives."""
        precise = 100 * self.true >= LEAST_PRECISION_PERCENT * self.called
        places = np.flatnonzero(precise & (self.true >= LEAST_TRUE_POSITIVES) & (self.scores > floor))
        return int(places[-1]) if len(places) else None

    def support(self, scores: Floats) -> tuple[Ints, Ints]:
        """The true and the called genes at the most precise cutoff that each score reaches."""
        # A prospective set leaves out all its genes for a term that they all had before.
        if not len(self.scores):
            return np.zeros(len(scores), np.int64), np.zeros(len(scores), np.int64)
        precision, last = self.true / self.called, len(self.scores) - 1
        peaks = np.flatnonzero(precision > np.append(np.maximum.accumulate(precision[::-1])[-2::-1], -1))
        reached = np.minimum(np.searchsorted(-self.scores, -scores), last)
        best = peaks[np.searchsorted(peaks, reached)]
        return self.true[best], self.called[best]


@dataclass(frozen=True)
class TermPredictions:
    """The unannotated genes that are kept for one term, best first."""

    genes: Ints
    scores: Floats
    calibrated: Floats
    novelty: Ints
    true: Ints
    called: Ints
    confident: int
    """How many of them reach the threshold."""
    threshold: tuple[float, int, int] | None
    """Its score, and the true and called judged genes there."""

    def rows(self, most: int | None = None) -> Iterator[tuple[int, float, float, int, int, int]]:
        columns = (self.genes, self.scores, self.calibrated, self.novelty, self.true, self.called)
        return zip(*(column[:most].tolist() for column in columns), strict=True)


class Candidate(NamedTuple):
    calibrated: float
    term: int
    gene: int


def predict(measured: MeasuredEntries, known: PriorAnnotations) -> tuple[Floats, list[TermPredictions]]:
    """The calibrated terms × genes matrix, and each term's predictions."""
    calibrated, is_new = np.empty(measured.unified.shape), np.empty(measured.unified.shape, bool)
    for term, scores in enumerate(measured.unified):
        calibrated[term] = calibrate(scores, len(known.genes_of(term)))
        # The lowest score, often that of every unlisted gene, predicts nothing.
        is_new[term] = scores > scores.min()
    is_new[known.pairs.terms, known.pairs.genes] = False
    best_of_genes, truth = _best_of_genes(calibrated, is_new), measured.judged

    def of_term(term: int) -> TermPredictions:
        scores, novelty, new = measured.unified[term], known.novelty(term), np.flatnonzero(is_new[term])
        judged = truth.genes[~np.isin(truth.genes, truth.left_out.of_terms(term, term + 1).genes)]
        cutoffs = Cutoffs.of(scores[judged], np.isin(judged, truth.positives.of_terms(term, term + 1).genes))
        at = cutoffs.confident(scores.min())
        threshold = None if at is None else (float(cutoffs.scores[at]), int(cutoffs.true[at]), int(cutoffs.called[at]))
        confident = new[scores[new] >= threshold[0]] if threshold else new[:0]
        kept = [
            confident,
            _highest(scores, new, KEPT_PER_TERM),
            _highest(scores, new[novelty[new] == HIGHLY_NOVEL], CURATED_PER_CATEGORY),
            best_of_genes.of_terms(term, term + 1).genes,
        ]
        genes = np.unique(np.concatenate(kept))
        genes = genes[np.argsort(-scores[genes], kind="stable")]
        own = (scores[genes], calibrated[term, genes], novelty[genes], *cutoffs.support(scores[genes]))
        return TermPredictions(genes, *own, len(confident), threshold)

    return calibrated, list(map(of_term, range(len(calibrated))))


def shortlist(predictions: Iterable[tuple[int, TermPredictions]]) -> list[Candidate]:
    """The best highly novel predictions among one category's terms, with no gene or term twice."""
    candidates = [
        Candidate(float(own.calibrated[at]), term, int(own.genes[at]))
        for term, own in predictions
        for at in np.flatnonzero(own.novelty == HIGHLY_NOVEL)[:CURATED_PER_CATEGORY]
    ]
    picked: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda one: -one.calibrated):
        if all(candidate.term != one.term and candidate.gene != one.gene for one in picked):
            picked.append(candidate)
        if len(picked) == CURATED_PER_CATEGORY:
            break
    return picked


def _highest(scores: Floats, genes: Ints, count: int) -> Ints:
    """Of genes that tie for the last place, the first in the release's order."""
    if len(genes) <= count:
        return genes
    own = scores[genes]
    last = np.partition(own, -count)[-count]
    return np.concatenate([genes[own > last], genes[own == last]])[:count]


def _best_of_genes(calibrated: Floats, is_new: Bools) -> Pairs:
    count, genes, terms = min(KEPT_PER_GENE, len(calibrated)), [], []
    for start in range(0, calibrated.shape[1], GENES_AT_ONCE):
        block = slice(start, start + GENES_AT_ONCE)
        merit = np.ascontiguousarray(np.where(is_new[:, block], calibrated[:, block], -1).T)
        best = np.argpartition(merit, -count, axis=1)[:, -count:]
        rows, places = np.nonzero(np.take_along_axis(merit, best, axis=1) >= 0)
        genes.append(start + rows)
        terms.append(best[rows, places])
    return Pairs.of(np.concatenate(genes), np.concatenate(terms))
