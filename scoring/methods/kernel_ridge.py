"""A starter to copy: one scikit-learn model, fitted to all terms at once, on every data set.

Each data set becomes rows of unit length, whose dot products say how alike two genes are. Kernel
ridge regression learns from the sum of those similarities. Ideas to try: tune the weights and
PENALTY on a practice challenge, or feed the diffusion scores in as features.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import normalize

from scoring.built.datasets import read_labels, read_matrix, read_network, read_properties
from scoring.built.release import Release
from scoring.core.arrays import Floats, Ints
from scoring.methods.features import centred, into_unit_interval

PENALTY = 3.0
# Fitting takes the cube of this in time and its square in memory.
MOST_TRAINING_GENES = 10_000
GENES_AT_ONCE = 2000

Similarity = Callable[[Ints, Ints], Floats]


def predict(release: Release) -> Floats:
    labels = read_labels(release)
    # A gene without any label is more often unstudied than a true negative.
    known = np.flatnonzero(labels.sum(axis=1))
    known = np.sort(np.random.default_rng(0).permutation(known)[:MOST_TRAINING_GENES])
    similarities = [_similarity(release, name, kind) for name, kind in release.data_kinds.items()]

    def kernel(genes: Ints) -> Floats:
        # The constant stands in for an intercept.
        return sum((similarity(genes, known) for similarity in similarities), np.ones((len(genes), len(known))))

    model = KernelRidge(alpha=PENALTY, kernel="precomputed")
    model.fit(np.vstack([kernel(part) for part in _parts(known)]), labels[known].toarray())
    fitted = [model.predict(kernel(part)).reshape(len(part), -1) for part in _parts(np.arange(len(release.genes)))]
    return into_unit_interval(np.vstack(fitted))


def _similarity(release: Release, name: str, kind: str) -> Similarity:
    if kind == "matrix":
        profiles = normalize(centred(read_matrix(release, name))[0])

        def sharpened(first: Ints, second: Ints) -> Floats:
            # The cube keeps strong correlations and mutes the many weak ones.
            r: Floats = profiles[first] @ profiles[second].T
            return r * r * r

        return sharpened
    if kind == "network":
        edges = abs(read_network(release, name))
        rows = normalize(edges + sparse.diags_array(edges.max(axis=1).toarray()))
    else:
        rows = TfidfTransformer().fit_transform(read_properties(release, name))
    return lambda first, second: (rows[first] @ rows[second].T).toarray()


def _parts(genes: Ints) -> list[Ints]:
    return np.array_split(genes, -(-len(genes) // GENES_AT_ONCE))
