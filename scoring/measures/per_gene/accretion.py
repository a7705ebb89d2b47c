"""Information accretion: how surprising a term is in a gene that has all its parents."""

import numpy as np
from scipy.sparse import csr_array

from scoring.core.annotations import DirectAnnotations
from scoring.core.arrays import Floats, Pairs
from scoring.core.graph import Graph
from scoring.core.ontology import Ontology

GENES_AT_ONCE = 2000


def accretion_of_all(ontology: Ontology, annotations: DirectAnnotations) -> Floats:
    pairs = (annotations.pairs_in(branch, annotations.genes_in(branch)) for branch in ontology.branches)
    return np.concatenate(list(map(accretion, (branch.graph for branch in ontology.branches), pairs, strict=True)))


def accretion(graph: Graph, direct: Pairs) -> Floats:
    """−log₂[(1 + genes with the term) / (1 + genes with all its parents)], for each term of one branch.

    A root is measured against all genes that have an annotation in the branch.
    """
    implied = graph.implied(direct)
    shape = (int(direct.genes.max(initial=0)) + 1, graph.size)
    labels = csr_array((np.ones(len(implied), np.int32), (implied.genes, implied.terms)), shape=shape)
    downward = csr_array((np.ones(len(graph.parents), np.int32), (graph.parents, graph.children)), (graph.size,) * 2)
    parent_counts = np.bincount(graph.children, minlength=graph.size)
    with_parents = graph.roots * np.count_nonzero(np.bincount(direct.genes))
    for start in range(0, shape[0], GENES_AT_ONCE):
        held = labels[start : start + GENES_AT_ONCE] @ downward
        with_parents += np.bincount(held.indices[held.data == parent_counts[held.indices]], minlength=graph.size)
    bits: Floats = np.log2((1 + with_parents) / (1 + np.bincount(implied.terms, minlength=graph.size)))
    return bits
