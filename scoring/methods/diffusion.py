"""A starter to copy: let the training labels flow along interactions and shared properties.

Each data set gives a symmetric, degree-normalized link between genes. A gene's score is the label
mass that reaches it over walks of up to STEPS links, each step weakened by RETAINED. Ideas to try:
weight the data sets by cross-validation, or add edges between co-expressed genes.
"""

import numpy as np
from scipy import sparse

from scoring.built.datasets import names_of_kind, read_labels, read_network, read_properties
from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.core.sparse import Sparse
from scoring.methods.features import inverse, scale_rows
from scoring.threads import threaded_map

STEPS = 4
RETAINED = 0.6
TERMS_AT_ONCE = 64


def predict(release: Release) -> Floats:
    edges, memberships = _edges(release), _memberships(release)
    # Genes that share a property are linked by memberships @ memberships.T. Keeping the two factors
    # apart saves a matrix that grows with the square of each property's genes.
    self_links: Floats = memberships.power(2).sum(axis=1)
    degrees = edges.sum(axis=1) + memberships @ memberships.sum(axis=0) - self_links
    scale = np.sqrt(inverse(degrees.round(12).clip(0)))[:, None]
    labels = read_labels(release).tocsc()

    def diffuse(start: int) -> Floats:
        mass = labels[:, start : start + TERMS_AT_ONCE].toarray(order="C")
        received = np.zeros(mass.shape)
        for _ in range(STEPS):
            sent = scale * mass
            mass = RETAINED * scale * (edges @ sent + memberships @ (memberships.T @ sent) - self_links[:, None] * sent)
            received += mass
        received = received.clip(0)
        return received / (1 + received)

    return np.hstack(list(threaded_map(diffuse, range(0, len(release.terms), TERMS_AT_ONCE))))


def _edges(release: Release) -> Sparse:
    """All networks added up, each with its weights scaled to at most 1."""
    total = sparse.csr_array((len(release.genes), len(release.genes)))
    for name in names_of_kind(release, "network"):
        network = read_network(release, name)
        network.data = np.abs(network.data) / (np.abs(network.data).max() or 1)
        total = total + network
    return total


def _memberships(release: Release) -> Sparse:
    """Genes × properties, weighted so that a property shared by few genes links them strongly."""
    weighted = [sparse.csr_array((len(release.genes), 0))]
    for name in names_of_kind(release, "properties"):
        properties = read_properties(release, name)
        # A gene with many properties spreads itself over them.
        spread = scale_rows(properties, inverse(properties.sum(axis=1)) ** 0.25)
        weighted.append(scale_rows(spread.T.tocsr(), inverse(properties.sum(axis=0)) ** 0.5).T.tocsr())
    return sparse.csr_array(sparse.hstack(weighted))
