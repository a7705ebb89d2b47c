import doctest
import io
from fractions import Fraction
from itertools import groupby, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import betabinom
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score, roc_curve

from scoring.core.arrays import Pairs
from scoring.core.sets import EvaluationSet, SetKind
from scoring.measures.names import MEASURES
from scoring.measures.per_term import results, ties
from scoring.measures.per_term.results import TermResults, measure


def one_term(positives, negatives):
    scores = np.array([*positives, *negatives], float)[:, None]
    pairs = Pairs.of(range(len(positives)), [0] * len(positives))
    results = measure(scores, np.ones(1, bool), EvaluationSet("s", SetKind.HELD_OUT, np.arange(len(scores)), pairs))
    return {name: results[name][0] for name in MEASURES}


def of_strict_ranking(labels):
    """The definitions, word for word, in exact arithmetic."""
    f = [labels[:place].count(0) for place, label in enumerate(labels) if label]
    m, n = len(f), labels.count(0)
    k, precisions = min(50, n), [Fraction(x, x + fx) for x, fx in enumerate(f, 1)]
    return [
        sum(1 - Fraction(fx, n) for fx in f) / m,
        sum(Fraction(max(k - fx, 0), k) for fx in f) / m,
        Fraction(sum(100 * fx <= n for fx in f), m),
        *(precisions[-(-percent * m // 100) - 1] for percent in (1, 10, 20, 50, 80)),
        sum(precisions) / m,
    ]


def over_every_ordering(positives, negatives):
    ranked = sorted([(score, 1) for score in positives] + [(score, 0) for score in negatives], reverse=True)
    groups = [[label for _, label in tie] for _, tie in groupby(ranked, key=lambda gene: gene[0])]
    orders = [set(permutations(tie)) if len(set(tie)) > 1 else [tie] for tie in groups]
    rankings = [of_strict_ranking([label for tie in choice for label in tie]) for choice in product(*orders)]
    return [float(sum(values) / len(rankings)) for values in zip(*rankings, strict=True)]


@pytest.mark.parametrize(
    ("positives", "negatives", "expected"),
    [
        (
            [0.9, 0.6, 0.6, 0.2],
            [0.8, 0.6, 0.4, 0.2, 0.1, 0.1],
            [0.729167, 0.729167, 0.25, 0.699206, 1, 0.611111, 0.535714],
        ),
        ([0.8, 0.7, 0.1], [0.9, 0.5, 0.4], [0.444444, 0.444444, 0, 0.555556, 0.5, 0.666667, 0.5]),
        ([0] * 30, [0] * 21573, [0.5, 0.001182, 0.010012, 0.001831, 0.001666, 0.001488, 0.001449]),
    ],
)
def test_worked_rows(positives, negatives, expected):
    found = one_term(positives, negatives)
    names = ("auc", "auc50", "recall_at_1pct_fpr", "auprc", "p20r", "p50r", "p80r")
    assert [found[name] for name in names] == pytest.approx(expected, abs=5e-7)


few_scores = st.lists(st.sampled_from([0, 0.25, 0.5, 1]), min_size=1, max_size=4)


@given(few_scores, few_scores, st.sampled_from([0, 1, 48, 49]), st.sampled_from([0, 97, 250]))
def test_a_tie_is_the_mean_over_all_its_orderings(positives, negatives, above, between):
    # The untied negatives move the ties across the cut-offs at 50 and at 1%.
    negatives = negatives + [0.75] * above + [0.1] * between
    found = one_term(positives, negatives)
    assert list(found.values()) == pytest.approx(over_every_ordering(positives, negatives), abs=1e-12)


@given(st.integers(1, 30_000), st.integers(1, 300), st.data())
def test_large_ties_match_the_beta_binomial_sum(tied, positives, data):
    place = data.draw(st.integers(1, positives))
    offset = place + data.draw(st.sampled_from([0, 1, 7, 5000]))
    values = np.arange(tied + 1)
    expected = (betabinom.pmf(values, tied, place, positives + 1 - place) / (offset + values)).sum()
    found = ties.mean_reciprocal(*(np.array([value]) for value in (offset, tied, place, positives)))
    assert found[0] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_untied_scores_match_scikit_learn(seed):
    random = np.random.default_rng(seed)
    labels = random.random((900, 40)) < 0.04
    left_out = ~labels & (random.random(labels.shape) < 0.1)
    scores = random.random(labels.shape) ** np.where(labels, 0.2, 1)
    genes = np.flatnonzero(random.random(900) < 0.8)
    inside = np.isin(np.arange(900), genes)[:, None]
    pairs = (Pairs.of(*(marks & inside).nonzero()) for marks in (labels, left_out))
    results = measure(scores, np.ones(40, bool), EvaluationSet("s", SetKind.PROSPECTIVE, genes, *pairs))
    for term in range(40):
        counted = inside[:, 0] & ~left_out[:, term]
        truth, own = labels[counted, term], scores[counted, term]
        false_rate, true_rate, _ = roc_curve(truth, own, drop_intermediate=False)
        precision, recall, _ = precision_recall_curve(truth, own)
        assert results["auc"][term] == pytest.approx(roc_auc_score(truth, own), abs=1e-12)
        assert results["auprc"][term] == pytest.approx(average_precision_score(truth, own), abs=1e-12)
        assert results["recall_at_1pct_fpr"][term] == pytest.approx(true_rate[false_rate <= 0.01].max())
        assert results["p20r"][term] == pytest.approx(precision[recall >= 0.2 - 1e-12][-1])


@given(st.integers(0, 2**32))
def test_no_bit_depends_on_the_order_of_genes_or_the_memory_layout(seed):
    random = np.random.default_rng(seed)
    scores, labels = random.random((60, 5)).round(1), random.random((60, 5)) < 0.3

    def results(order, layout):
        truth = EvaluationSet("s", SetKind.HELD_OUT, np.arange(60), Pairs.of(*labels[order].nonzero()))
        return measure(np.array(scores[order], order=layout), np.ones(5, bool), truth).measures

    assert np.array_equal(results(np.arange(60), "C"), results(random.permutation(60), "F"))


def test_scores_are_never_narrowed():
    assert one_term([1 - 1e-15, 2e-300], [1 - 2e-15, 1e-300])["auc"] == 0.75


def test_only_terms_with_a_positive_and_a_negative_have_a_row():
    truth = EvaluationSet("s", SetKind.HELD_OUT, np.arange(2), Pairs.of([0, 1, 0, 0], [0, 0, 2, 3]), Pairs.of([1], [3]))
    assert truth.scorable_terms(4).tolist() == [2]
    assert measure(np.eye(2, 4, 2), np.ones(4, bool), truth)["auc"].tolist() == [1]


def test_results_survive_saving():
    results, file = TermResults(np.eye(9), np.arange(3.0), np.array([True, False])), io.BytesIO()
    results.save(file)
    file.seek(0)
    assert all(map(np.array_equal, vars(TermResults.load(file)).values(), vars(results).values(), strict=True))


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(results) == (0, 4)
