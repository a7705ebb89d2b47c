import tracemalloc
from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from scoring.core.arrays import Pairs
from scoring.core.axis import Axis
from scoring.core.graph import Graph
from scoring.core.scores import Scores
from scoring.core.sets import EvaluationSet, SetKind
from scoring.formats.predictions.pair_store import PairStore
from scoring.formats.predictions.read import read_in_memory
from scoring.leaderboard.scored_genes import scored_genes
from scoring.measures.per_gene.hosted import BranchTerms, branch_measures
from scoring.measures.per_gene.trials import measure_in_trials
from scoring.measures.per_term.results import measure


def as_sparse(matrix):
    return Scores.at_places(matrix.shape, np.arange(matrix.size), matrix.ravel())


@settings(max_examples=40)
@given(
    seed=st.integers(0, 999),
    shape=st.tuples(st.integers(3, 40), st.integers(1, 6)),
    share=st.sampled_from([0, 0.1, 0.5, 1]),
    repeated=st.sampled_from([None, 0, 1]),
)
def test_dense_and_sparse_scores_give_identical_results(seed, shape, share, repeated):
    random = np.random.default_rng(seed)
    matrix, inherited = random.choice([1e-300, 0.06, 0.5, 0.731, 1], (2, *shape)) * (random.random((2, *shape)) < share)
    if repeated is not None:
        matrix = np.broadcast_to(matrix.take([0], repeated), shape)
    labels = random.choice(3, shape, p=[0.6, 0.3, 0.1])
    labels[0], labels[1, 0] = 0, 1
    truth = EvaluationSet(
        "s", SetKind.PROSPECTIVE, np.arange(1, shape[0]), *(Pairs.of(*(labels == kind).nonzero()) for kind in (1, 2))
    )
    terms = np.arange(shape[1])
    parts = {"BP": BranchTerms(terms, Graph(len(terms), terms[1:], terms[1:] // 2), random.random(len(terms)))}
    kept = random.random((3, len(truth.positives))) < 0.7
    kept[:, 0] = True

    def results(form):
        scores = replace(form(matrix), inherited=form(inherited))
        of_terms = measure(scores, np.ones(len(terms), bool), truth)
        trials = measure_in_trials(scores, parts, truth, kept, "smin")
        arrays = of_terms.measures, of_terms.share_below, trials, scored_genes(scores, truth.genes), scores.dense()
        return [array.tolist() for array in arrays], branch_measures(scores, parts, truth)

    assert results(as_sparse) == results(Scores.of)


@given(
    batches=st.lists(st.lists(st.tuples(st.integers(0, 29), st.sampled_from([0, 0.5, 0.5, 0.5])), max_size=5)),
    genes=st.sampled_from([6, 20, 1000]),
)
def test_pairs_are_collected_as_a_dictionary_would(batches, genes):
    store, known = PairStore((genes, 5)), {}
    for batch in batches:
        clashes = [(row, known[at]) for row, (at, value) in enumerate(batch) if known.setdefault(at, value) != value]
        places, values = np.array(batch).reshape(-1, 2).T
        assert store.add(places.astype(int), values) == next(iter(clashes), None)
        if clashes:
            return
    scores, count = store.finish()
    assert (scores.dense().ravel().tolist(), count) == ([known.get(at, 0) for at in range(genes * 5)], len(known))


def test_the_memory_of_a_sparse_entry_follows_its_rows():
    genes, terms = Axis([f"G{at}" for at in range(50_000)]), Axis([f"T:{at}" for at in range(2000)])
    each = np.arange(2000)
    matrix = sparse.coo_array((np.ones(2000), (each, each)), shape=(50_000, 2000))
    truth = EvaluationSet("s", SetKind.HELD_OUT, np.arange(50_000), Pairs.of(each, each))
    tracemalloc.start()
    try:
        entry = read_in_memory(matrix, genes, terms)
        assert measure(entry.scores, entry.attempted, truth)["auc"].min() == 1
        assert scored_genes(entry.scores, each).sum() == 2000
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()
