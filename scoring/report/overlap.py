"""Compare a term's predictions with a list of genes from outside the challenge."""

import math
from typing import NamedTuple

from scoring.report.browser import Browser, Row
from scoring.report.gene_lists import GeneList


class Overlap(NamedTuple):
    """Annotated genes cannot be predicted, so none of the counts has them."""

    population: int
    listed: int
    predicted: int
    both: int

    @property
    def expected(self) -> float:
        return self.listed * self.predicted / self.population if self.population else 0.0

    @property
    def p(self) -> float:
        """The cumulative hypergeometric probability of an overlap at least this large."""
        others, total = self.population - self.listed, _log_choose(self.population, self.predicted)
        possible = range(max(self.both, self.predicted - others), min(self.listed, self.predicted) + 1)
        chances = (_log_choose(self.listed, k) + _log_choose(others, self.predicted - k) - total for k in possible)
        return min(math.fsum(map(math.exp, chances)), 1.0)


def overlap(browser: Browser, term: Row, genes: GeneList) -> Overlap:
    known, tested = {row["gene"] for row in browser.known_genes(term)}, genes["tested"]
    listed, predicted = set(genes["listed"]) - known, {row["gene"] for row in browser.predicted_genes(term)}
    if tested is None:
        population = browser.gene_count() - len(known)
    else:
        population, predicted = len(set(tested) - known), predicted.intersection(tested)
    return Overlap(population, len(listed), len(predicted), len(listed & predicted))


def _log_choose(n: int, k: int) -> float:
    # SciPy has the whole test, but a page would wait a second for its import.
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
