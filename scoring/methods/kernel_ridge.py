"""A starter to copy: one scikit-learn model, fitted to all terms at once, on every data set.

Each data set says how alike two genes are, and kernel ridge regression learns from the sum of those similarities.
Ideas to try: weight the data sets by cross-validation, or feed the diffusion scores in as features.
"""

import numpy as np
from sklearn.kernel_ridge import KernelRidge

from scoring.built.datasets import read_labels
from scoring.built.release import Release
from scoring.core.arrays import Floats, Ints
from scoring.errors import InputError
from scoring.methods.features import into_unit_interval
from scoring.methods.settings import check_count, check_number
from scoring.methods.similarities import blocks, cosine

CELLS_AT_ONCE = 1 << 23


def predict(release: Release, *, penalty: float = 3.0, most_training_genes: int = 10_000) -> Floats:
    """Fit on the genes that have a label, and score all genes.

    Args:
        penalty: The ridge penalty. A larger one follows the training labels less closely.
        most_training_genes: With more, a fixed sample is used. Time grows with its cube, memory with its square.
    """
    check_number("penalty", penalty)
    check_count("most_training_genes", most_training_genes)
    labels = read_labels(release)
    # A gene without any label is more often unstudied than a true negative.
    known = np.flatnonzero(labels.sum(axis=1))
    if not len(known):
        raise InputError("the release has no label to learn from")
    known = np.sort(np.random.default_rng(0).permutation(known)[:most_training_genes])
    similarities = [(cosine(release, name), kind) for name, kind in release.data_kinds.items()]

    def kernel(genes: Ints) -> Floats:
        # The constant stands in for an intercept.
        total = np.ones((len(genes), len(known)))
        for similarity, kind in similarities:
            alike = similarity(genes, known)
            # The cube keeps strong correlations and mutes the many weak ones.
            total += alike * alike * alike if kind == "matrix" else alike
        return total

    model = KernelRidge(alpha=penalty, kernel="precomputed")
    model.fit(np.vstack([kernel(part) for part in blocks(known, len(known), CELLS_AT_ONCE)]), labels[known].toarray())
    parts = blocks(np.arange(len(release.genes)), len(known), CELLS_AT_ONCE)
    return into_unit_interval(np.vstack([model.predict(kernel(part)).reshape(len(part), -1) for part in parts]))
