"""Pairs of gene and term as a file states them, before propagation."""

from typing import NamedTuple

import numpy as np

from scoring.core.arrays import Ints, Pairs
from scoring.core.axis import UNKNOWN
from scoring.core.ontology import Branch


class DirectAnnotations(NamedTuple):
    genes: list[str]
    terms: Ints
    """For each of `genes`, a position among all the ontology's terms."""

    def pairs_in(self, branch: Branch, index: dict[str, int]) -> Pairs:
        """Those of the indexed genes, with terms numbered as in the branch."""
        genes = np.array([index.get(gene, UNKNOWN) for gene in self.genes], np.int64)
        inside = branch.holds(self.terms) & (genes != UNKNOWN)
        return Pairs.of(genes[inside], self.terms[inside] - branch.first)

    def genes_in(self, branch: Branch) -> dict[str, int]:
        genes = {self.genes[row] for row in np.flatnonzero(branch.holds(self.terms)).tolist()}
        return {gene: at for at, gene in enumerate(sorted(genes))}
