"""How alike two genes are in one data set. Every method takes its similarities from here.

All pairs at once would take the square of the genes in memory. So a similarity is either sparse, or rows whose dot
products it is, or a function that is asked for a block of genes at a time. None depends on the labels, and none
changes the array that it is given.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from scoring.built.datasets import read_matrix, read_network, read_properties
from scoring.built.release import Release
from scoring.core.arrays import Floats, Ints
from scoring.core.sparse import Sparse
from scoring.methods.features import centred, inverse, scale_columns, scale_rows

CELLS_AT_ONCE = 1 << 19

Similarity = Callable[[Ints, Ints], Floats]
"""From the positions of some genes and of some others to a value for each pair, as some × others."""


def blocks(genes: Ints, others: int, cells: int | None = None) -> list[Ints]:
    """As many genes at a time as make that many cells with the others. There is at least one block."""
    step = max((cells or CELLS_AT_ONCE) // max(others, 1), 1)
    return np.split(genes, range(step, len(genes), step))


def cosine(release: Release, data: str) -> Similarity:
    """One scale for every kind of data set: 1 for equal genes, 0 for unrelated ones and for a gene without data.

    A matrix compares profiles by Pearson's r, a network compares neighbours, and properties count more when rare.
    """
    match release.data_kinds[data]:
        case "network":
            edges = abs(read_network(release, data))
            # A gene is its own closest neighbour, so that the two ends of an edge have something in common.
            rows = edges + sparse.diags_array(edges.max(axis=1).toarray())
        case "properties":
            properties = read_properties(release, data)
            rows = scale_columns(properties, 1 + rarity(properties, smoothing=1))
        case _:
            profiles = unit_profiles(read_matrix(release, data))
            return lambda some, others: profiles[some] @ profiles[others].T
    unit = scale_rows(rows, inverse(np.sqrt(rows.power(2).sum(axis=1))))
    return lambda some, others: (unit[some] @ unit[others].T).toarray()


def unit_profiles(values: Floats) -> Floats:
    """Rows whose dot products are Pearson's r. A gap counts as the gene's mean; a row without spread is 0."""
    deviations = centred(values)[0]
    lengths = np.linalg.norm(deviations, axis=1)
    flat = lengths <= 1e-12 * np.linalg.norm(np.nan_to_num(values), axis=1)
    unit: Floats = deviations * inverse(np.where(flat, 0, lengths))[:, None]
    return unit


def correlation_without_gaps(values: Floats, least_columns: int) -> Similarity:
    """Pearson's r over the columns that both genes have; 0 if they share too few, or one has no spread there."""
    deviations, present = centred(values)

    def between(some: Ints, others: Ints) -> Floats:
        x, has_x, y, has_y = deviations[some], present[some], deviations[others], present[others]
        shared = has_x @ has_y.T
        sum_x, sum_y = x @ has_y.T, has_x @ y.T
        squares_x, squares_y = shared * ((x * x) @ has_y.T), shared * (has_x @ (y * y).T)
        spread_x, spread_y = squares_x - sum_x**2, squares_y - sum_y**2
        defined = (shared >= least_columns) & (spread_x > 1e-12 * squares_x) & (spread_y > 1e-12 * squares_y)
        scale = np.sqrt(spread_x * spread_y, where=defined, out=np.ones(shared.shape))
        pearson: Floats = np.where(defined, (shared * (x @ y.T) - sum_x * sum_y) / scale, 0)
        return pearson

    return between


def rarity(properties: Sparse, smoothing: float = 0) -> Floats:
    """For each property, in nats: one that a gene in 20 has counts 3. `smoothing` adds genes that have them all."""
    nats: Floats = np.log((properties.shape[0] + smoothing) / np.maximum(properties.sum(axis=0) + smoothing, 1))
    return nats


def property_shares(properties: Sparse) -> Sparse:
    """Rows whose dot products link genes strongly if they share a property with few others, and have few others."""
    spread = scale_rows(properties, inverse(properties.sum(axis=1)) ** 0.25)
    return scale_columns(spread, inverse(properties.sum(axis=0)) ** 0.5)


def edge_strengths(edges: Sparse) -> Sparse:
    """Genes × genes: the size of each weight, as a share of the largest."""
    return abs(edges) / float(np.abs(edges.data).max(initial=0) or 1)
