"""Guilt by association on one data set, as far as the report needs it: some genes' scores, and who has any."""

import numpy as np

from scoring.built.datasets import read_labels, read_matrix
from scoring.built.release import Release
from scoring.core.arrays import Bools, Floats, Ints
from scoring.methods.guilt import LEAST_CORRELATION, correlations, neighbour_sums
from scoring.threads import threaded_map

GENES_AT_ONCE, NEIGHBOURS_AT_ONCE = 512, 256


def sums_and_coverage(release: Release, data: str, wanted: Ints) -> tuple[Floats, Bools]:
    """`neighbour_sums`, right at least for the wanted genes; and which of all genes have an annotated neighbour.

    Correlating all pairs takes long, and a gene that is not wanted needs only its first neighbour.
    """
    if release.data_kinds[data] != "matrix":
        sums = neighbour_sums(release, data)
        return sums, np.asarray(sums.any(axis=1))
    values, labels = read_matrix(release, data), read_labels(release)
    measured = np.asarray(~np.isnan(values).all(axis=1))
    annotated = np.flatnonzero(measured & (labels.sum(axis=1) > 0))
    by_term = labels[annotated].T.tocsr()
    sums, covered = np.zeros(labels.shape), np.zeros(len(values), bool)

    def links(neighbours: Ints, genes: Ints) -> Floats:
        # Rounded, so that genes with equal profiles tie wherever they lie in a matrix product.
        r = correlations(values[neighbours], values[genes]).round(12)
        return np.where((r > LEAST_CORRELATION) & (neighbours[:, None] != genes), r, 0)

    def score(genes: Ints) -> None:
        found = np.vstack([links(neighbours, genes) for neighbours in _blocks(annotated, NEIGHBOURS_AT_ONCE)])
        sums[genes], covered[genes] = np.asarray(by_term @ found).T, found.any(axis=0)

    def search(genes: Ints) -> None:
        for neighbours in _blocks(annotated, NEIGHBOURS_AT_ONCE):
            covered[genes] = links(neighbours, genes).any(axis=0)
            genes = genes[~covered[genes]]

    for work, genes in ((score, wanted), (search, np.setdiff1d(np.arange(len(values)), wanted))):
        list(threaded_map(work, _blocks(genes[measured[genes]], GENES_AT_ONCE)))
    return sums, covered


def _blocks(genes: Ints, size: int) -> list[Ints]:
    return np.split(genes, range(size, len(genes), size))
