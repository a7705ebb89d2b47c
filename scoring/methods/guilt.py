"""Guilt by association on one data set: sum the links to a gene's annotated neighbours."""

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from scoring.built.datasets import read_labels, read_matrix, read_network, read_properties
from scoring.built.release import Release
from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.sparse import Sparse
from scoring.methods.settings import check_count, check_number, check_setting
from scoring.methods.similarities import blocks, correlation_without_gaps
from scoring.threads import threaded_map

LEAST_R = 0.5
# Any two points lie on a line, so r needs a third to mean anything.
LEAST_COLUMNS = 3
GENES_AT_ONCE, CELLS_AT_ONCE = 128, 1 << 14


def predict(release: Release, *, data: str, least_r: float = LEAST_R, least_columns: int = LEAST_COLUMNS) -> Floats:
    """A link counts 1 for an edge, 1 for each shared property, or Pearson's r. A sum s scores s / (1 + s).

    Args:
        data: The name of the data set.
        least_r: In a matrix, two genes are neighbours if their r is above this.
        least_columns: They must also have this many measured columns in common.
    """
    check_setting("data", data, data in release.data_kinds, f"one of {', '.join(release.data_kinds)}")
    check_number("least_r", least_r, most=1, may_be_zero=True)
    check_count("least_columns", least_columns, least=2)
    sums = sums_and_coverage(release, data, np.arange(len(release.genes)), least_r, least_columns)[0]
    return sums / (1 + sums)


def sums_and_coverage(
    release: Release, data: str, wanted: Ints, least_r: float = LEAST_R, least_columns: int = LEAST_COLUMNS
) -> tuple[Floats, Bools]:
    """Genes × terms, right at least for the wanted genes; and which of all genes have an annotated neighbour."""
    labels = read_labels(release)
    match release.data_kinds[data]:
        case "network":
            edges = read_network(release, data)
            sums = (csr_array((np.ones(edges.nnz), edges.indices, edges.indptr), edges.shape) @ labels).toarray()
        case "properties":
            properties = read_properties(release, data)
            own = labels.multiply(properties.sum(axis=1)[:, None])
            sums = (properties @ (properties.T @ labels) - own).toarray()
        case _:
            return _correlation_sums(read_matrix(release, data), labels, wanted, least_r, least_columns)
    return sums, np.asarray(sums.any(axis=1))


def _correlation_sums(
    values: Floats, labels: Sparse, wanted: Ints, least_r: float, least_columns: int
) -> tuple[Floats, Bools]:
    correlation = correlation_without_gaps(values, least_columns)
    measured = np.flatnonzero(~np.isnan(values).all(axis=1))
    annotated = np.intersect1d(measured, labels.nonzero()[0])
    by_term, batches = labels[annotated].T.tocsr(), blocks(annotated, GENES_AT_ONCE, CELLS_AT_ONCE)
    sums, covered = np.zeros(labels.shape), np.zeros(len(values), bool)

    def links(neighbours: Ints, genes: Ints) -> Floats:
        # Rounded, or an r of exactly 0.5 would fall on either side by chance, and equal ones would not tie.
        r = correlation(neighbours, genes).round(12)
        return np.where((r > least_r) & (neighbours[:, None] != genes), r, 0)

    def score(genes: Ints) -> None:
        found = np.vstack([links(neighbours, genes) for neighbours in batches])
        sums[genes], covered[genes] = np.asarray(by_term @ found).T, found.any(axis=0)

    def search(genes: Ints) -> None:
        # Correlating all pairs takes long, and a gene that is not wanted needs only its first neighbour.
        for neighbours in batches:
            covered[genes] = links(neighbours, genes).any(axis=0)
            genes = genes[~covered[genes]]

    # Our threads fill the cores already.
    with threadpool_limits(1, "blas"):
        for work, genes in ((score, np.intersect1d(measured, wanted)), (search, np.setdiff1d(measured, wanted))):
            list(threaded_map(work, blocks(genes, 1, GENES_AT_ONCE)))
    return sums, covered
