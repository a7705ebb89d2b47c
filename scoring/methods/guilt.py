"""Guilt by association on one data set: sum the links to a gene's annotated neighbours."""

import numpy as np

from scoring.built.datasets import read_labels, read_matrix, read_network, read_properties
from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.core.sparse import Sparse
from scoring.methods.features import centred
from scoring.threads import threaded_map

LEAST_CORRELATION = 0.5
# Any two points lie on a line, so r needs a third to mean anything.
LEAST_SHARED_COLUMNS = 3
CELLS_AT_ONCE = 1 << 21


def predict(release: Release, data: str) -> Floats:
    sums = neighbour_sums(release, data)
    return sums / (1 + sums)


def neighbour_sums(release: Release, data: str) -> Floats:
    labels = read_labels(release)
    sums: Floats
    match release.data_kinds[data]:
        case "network":
            edges = read_network(release, data)
            edges.data[:] = 1
            sums = (edges @ labels).toarray()
        case "properties":
            properties = read_properties(release, data)
            own = labels.multiply(properties.sum(axis=1)[:, None])
            sums = (properties @ (properties.T @ labels) - own).toarray()
        case _:
            sums = _correlation_sums(read_matrix(release, data), labels)
    return sums


def _correlation_sums(values: Floats, labels: Sparse) -> Floats:
    annotated = np.flatnonzero((labels.sum(axis=1) > 0) & ~np.isnan(values).all(axis=1))
    by_term, step = labels[annotated].T.tocsr(), max(CELLS_AT_ONCE // max(len(annotated), 1), 1)

    def sums(start: int) -> Floats:
        # Rounded, or an r of exactly 0.5 would fall on either side by chance, and equal ones would not tie.
        r = correlations(values[annotated], values[start : start + step]).round(12)
        r[annotated[:, None] == np.arange(start, start + r.shape[1])] = 0
        block: Floats = (by_term @ np.where(r > LEAST_CORRELATION, r, 0)).T
        return block

    return np.vstack(list(threaded_map(sums, range(0, len(values), step))))


def correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's r between the rows of two arrays, over the columns that both have; 0 if undefined."""
    (x, has_x), (y, has_y) = centred(first), centred(second)
    shared = has_x @ has_y.T
    sum_x, sum_y = x @ has_y.T, has_x @ y.T
    squares_x, squares_y = shared * ((x * x) @ has_y.T), shared * (has_x @ (y * y).T)
    spread_x, spread_y = squares_x - sum_x**2, squares_y - sum_y**2
    defined = (shared >= LEAST_SHARED_COLUMNS) & (spread_x > 1e-12 * squares_x) & (spread_y > 1e-12 * squares_y)
    scale = np.sqrt(spread_x * spread_y, where=defined, out=np.ones(shared.shape))
    pearson: Floats = np.where(defined, (shared * (x @ y.T) - sum_x * sum_y) / scale, 0)
    return pearson
