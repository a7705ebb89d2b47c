"""A starter to copy: let the training labels flow along interactions and shared properties.

Each data set gives a symmetric, degree-normalized link between genes. A gene's score is the label mass that reaches
it over short walks. Ideas to try: weight the data sets by cross-validation, or add edges between co-expressed genes.
"""

import numpy as np
from scipy import sparse

from scoring.built.datasets import names_of_kind, read_labels, read_network, read_properties
from scoring.built.release import Release
from scoring.core.arrays import Floats
from scoring.core.sparse import Sparse
from scoring.methods.features import inverse, scale_columns, scale_rows, side_by_side
from scoring.methods.settings import check_count, check_number
from scoring.methods.similarities import edge_strengths, property_shares
from scoring.threads import threaded_map

# Few enough that their mass stays in the processor's cache.
TERMS_AT_ONCE = 32


def predict(release: Release, *, steps: int = 4, retained: float = 0.6) -> Floats:
    """A gene that receives the mass m scores m / (1 + m).

    Args:
        steps: The most links in a walk.
        retained: The share of the mass that is left after each link.
    """
    check_count("steps", steps)
    check_number("retained", retained, most=1)
    direct, shares = _links(release)
    gather, spread = shares.T.tocsr(), retained * side_by_side(release, [direct, shares])
    labels = read_labels(release).tocsc()
    scores = np.empty(labels.shape)

    def diffuse(start: int) -> None:
        terms = slice(start, start + TERMS_AT_ONCE)
        mass = labels[:, terms].toarray(order="C")
        received = np.zeros(mass.shape)
        for _ in range(steps):
            mass = spread @ np.vstack([mass, gather @ mass])
            received += mass
        received.clip(0, out=received)
        np.divide(received, 1 + received, out=scores[:, terms])

    list(threaded_map(diffuse, range(0, len(release.terms), TERMS_AT_ONCE)))
    return scores


def _links(release: Release) -> tuple[Sparse, Sparse]:
    """`direct` and `shares`, where direct + shares @ shares.T links each gene to the others.

    That product is never formed, as it grows with the square of each property's genes.
    """
    networks = (edge_strengths(read_network(release, name)) for name in names_of_kind(release, "network"))
    edges = sum(networks, sparse.csr_array((len(release.genes), len(release.genes))))
    properties = [property_shares(read_properties(release, name)) for name in names_of_kind(release, "properties")]
    shares = side_by_side(release, properties)
    # Most properties belong to one gene, and so link nothing.
    shares = shares[:, np.flatnonzero(shares.count_nonzero(axis=0) > 1)]
    # The product also links each gene to itself, which this takes back.
    direct = edges - sparse.diags_array(shares.power(2).sum(axis=1))
    scale = np.sqrt(inverse((direct.sum(axis=1) + shares @ shares.sum(axis=0)).round(12).clip(0)))
    return scale_columns(scale_rows(direct, scale), scale), scale_rows(shares, scale)
