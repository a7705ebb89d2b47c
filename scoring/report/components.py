"""Do some genes hang together in a network more than chance would have it?"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components

from scoring.core.arrays import Ints
from scoring.core.sparse import Sparse

RANDOM_NETWORKS = 10_000
CELLS_AT_ONCE = 1 << 22


class ComponentTest(NamedTuple):
    genes: int
    """Those that are in the network."""
    largest: int
    by_chance: Ints
    """The size of the largest component in each random network."""

    @property
    def p(self) -> float:
        """The real network counts as one of the draws, so P is never 0."""
        return (1 + int((self.by_chance >= self.largest).sum())) / (1 + len(self.by_chance))


def component_test(network: Sparse, genes: Ints, draws: int = RANDOM_NETWORKS) -> ComponentTest:
    """A random network is the real one with its genes shuffled among nodes of like degree.

    Well-studied genes have more partners, and would hang together for that reason alone. Degrees
    are alike within 1, 2-3, 4-7 and so on.
    """
    degrees = np.diff(network.indptr)
    genes = genes[degrees[genes] > 0]
    if not len(genes):
        return ComponentTest(0, 0, np.zeros(draws, np.int64))
    random, classes = np.random.default_rng(0), np.frexp(degrees)[1]
    pools = [
        (np.flatnonzero(classes == one), count)
        for one, count in zip(*np.unique(classes[genes], return_counts=True), strict=True)
    ]
    edges = csr_array(triu(network, 1))
    step = max(CELLS_AT_ONCE // max(len(degrees), int(degrees[genes].sum())), 1)
    sizes = []
    for start in range(0, draws, step):
        samples = [
            np.concatenate([random.choice(pool, count, replace=False, shuffle=False) for pool, count in pools])
            for _ in range(min(step, draws - start))
        ]
        sizes.append(largest_components(edges, np.array(samples)))
    return ComponentTest(len(genes), int(largest_components(edges, genes[None])[0]), np.concatenate(sizes))


def largest_components(edges: Sparse, samples: Ints) -> Ints:
    """For each row of genes, the size of the largest component among them. All rows make one graph."""
    count, size = samples.shape
    node_of = np.full((count, edges.shape[0]), -1, np.int32)
    np.put_along_axis(node_of, samples, np.arange(samples.size).reshape(count, size), axis=1)
    leaving = edges[samples.ravel()].tocoo()
    ends = node_of[leaving.row // size, leaving.col]
    inside = ends >= 0
    graph = csr_array((np.ones(inside.sum()), (leaving.row[inside], ends[inside])), shape=(samples.size, samples.size))
    labels = connected_components(graph, directed=False)[1]
    largest: Ints = np.bincount(labels)[labels].reshape(count, size).max(axis=1)
    return largest
