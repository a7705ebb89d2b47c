import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import precision_recall_curve, roc_auc_score
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from scoring.report.anova import anova
from scoring.report.calibration import calibrate
from scoring.report.components import component_test, largest_components
from scoring.report.curves import with_points
from scoring.report.overlap import Overlap
from scoring.report.predictions import Cutoffs
from scoring.report.sections.variance import correlations

SCORES = st.lists(st.sampled_from([0, 1, 0.5, 1e-300, 1 - 2**-53]) | st.floats(0, 1), min_size=2, max_size=40)


@given(SCORES, st.data())
def test_calibrated_scores_sum_to_the_positives_and_keep_their_order(scores, data):
    scores = np.sort(np.array(scores, float))
    positives = data.draw(st.integers(0, len(scores)))
    calibrated = calibrate(scores, positives)
    assert calibrated.sum() == pytest.approx(positives, rel=1e-9)
    assert calibrated.min() >= 0
    assert calibrated.max() <= 1
    assert (np.diff(calibrated) >= 0).all()
    assert (np.diff(calibrated)[np.diff(scores) == 0] == 0).all()


def test_calibration_is_the_papers_formula():
    scores = np.append(np.random.default_rng(0).random(500), [0, 1])
    calibrated = calibrate(scores, 20)
    factor = calibrated[0] * (1 - scores[0]) / (scores[0] * (1 - calibrated[0]))
    assert calibrated == pytest.approx(factor * scores / (factor * scores - scores + 1), rel=1e-12)


@pytest.mark.parametrize("scores", [[0] * 50 + [0.2, 0.4], [0, 0.2, 0.4] + [1] * 50, [0] * 20 + [1] * 5])
def test_calibration_keeps_scores_apart_where_the_formula_has_no_solution(scores):
    calibrated = calibrate(np.array(scores, float), 5)
    assert calibrated.sum() == pytest.approx(5)
    assert (np.sign(np.diff(calibrated)) == np.sign(np.diff(scores))).all()


def design(rows=900):
    random = np.random.default_rng(0)
    levels = {"a": [0.6, 0.3, 0.1], "b": [0.4, 0.3, 0.2, 0.1], "c": [0.5, 0.5]}
    table = pd.DataFrame({name: random.choice(len(p), rows, p=p).astype(str) for name, p in levels.items()})
    return table.assign(noise=random.normal(size=rows))


def effects_of(table):
    return {one.factor: one for one in anova(table.y.to_numpy(), {name: table[name].to_numpy() for name in "abc"})}


def test_anova_matches_statsmodels_on_an_unbalanced_design():
    table = design().assign(y=lambda t: t.noise + 0.3 * (t.a == "1") + 0.4 * ((t.b == "2") & (t.c == "0")))
    expected, found = anova_lm(ols("y ~ (a + b + c) ** 2", table).fit(), typ=2), effects_of(table)
    assert len(found) == len(expected) == 7
    for name, row in expected.iterrows():
        own = found[name.replace(":", " × ").lower()]
        assert [own.sum_of_squares, own.degrees_of_freedom, own.f, own.p] == pytest.approx(list(row), nan_ok=True)


def test_anova_finds_a_planted_share_of_variance():
    found = effects_of(design(20_000).assign(y=lambda t: t.noise + 2.0 * (t.c == "1")))
    assert found["c"].share_of_variance == pytest.approx(0.5, abs=0.02)
    assert max(found[name].share_of_variance for name in ("a", "b", "a × b")) < 0.002


def test_anova_with_an_empty_cell_and_a_single_level():
    table = design().query("not (a == '2' and b == '3')").assign(c="only", y=lambda t: t.noise)
    found = effects_of(table)
    test = anova_lm(ols("y ~ a + b", table).fit(), ols("y ~ C(a + b)", table).fit()).iloc[1]
    assert list(found) == ["a", "b", "a × b", "residual"]
    assert (found["a × b"].degrees_of_freedom, found["a × b"].f) == (5, pytest.approx(test.F))


def test_correlations_match_scipy_over_shared_terms():
    first, second = np.random.default_rng(0).integers(0, 6, (2, 60)).astype(float)
    first[:5] = second[-5:] = np.nan
    x, y = first[5:-5], second[5:-5]
    assert correlations(first, second) == pytest.approx((50, stats.pearsonr(x, y)[0], stats.spearmanr(x, y)[0]))
    assert np.isnan(correlations(first, np.ones(60))[1])


@pytest.mark.parametrize(
    "counts", [(3000, 1500, 108, 83), (21603, 500, 300, 200), (50, 45, 20, 15), (100, 10, 10, 0), (9, 0, 4, 0)]
)
def test_overlap_matches_scipy(counts):
    assert Overlap(*counts).p == pytest.approx(stats.hypergeom.sf(counts[3] - 1, *counts[:3]), rel=1e-8, abs=0)


def curves(counts, negatives):
    return with_points([{"placement": np.array(counts, "<i4").tobytes()}], negatives)[0]


def network(nodes=300, density=0.006, joined=()):
    edges = np.random.default_rng(0).random((nodes, nodes)) < density
    edges[joined[:-1], joined[1:]] = True
    np.fill_diagonal(edges, False)
    return sparse.csr_array((edges | edges.T).astype(float))


def test_components_of_many_samples_match_one_at_a_time():
    graph, random = network(), np.random.default_rng(1)
    samples = np.array([random.choice(300, 60, replace=False) for _ in range(40)])
    expected = [np.bincount(connected_components(graph[genes][:, genes])[1]).max() for genes in samples]
    assert largest_components(sparse.csr_array(sparse.triu(graph)), samples).tolist() == expected


def test_a_planted_module_is_significant_and_random_genes_are_not():
    module, random = np.arange(20), np.random.default_rng(2)
    planted = component_test(network(joined=module), module)
    assert (planted.largest, len(planted.by_chance), planted.p) == (20, 10_000, 1 / 10_001)
    graph = network()
    chance = np.array([component_test(graph, random.choice(300, 60, replace=False), 100).p for _ in range(60)])
    assert (chance <= 0.05).mean() <= 0.1
    assert 0.4 < chance.mean() < 0.75


def test_hubs_are_not_significant_merely_for_being_hubs():
    edges = np.zeros((200, 200))
    edges[:20, :20] = 1 - np.eye(20)
    edges[range(20, 200, 2), range(21, 200, 2)] = edges[range(21, 200, 2), range(20, 200, 2)] = 1
    assert component_test(sparse.csr_array(edges), np.arange(10), 200).p == 1


@given(st.lists(st.tuples(st.integers(0, 12), st.booleans()), min_size=2, max_size=120))
def test_thresholds_and_estimated_precision_match_scikit_learn(genes):
    scores, positive = np.array([*genes, (3, True)], float).T
    precision, recall, levels = precision_recall_curve(positive, scores)
    cutoffs, precision, found = Cutoffs.of(scores, positive > 0), precision[:-1], recall[:-1] * positive.sum()
    good = levels[(precision >= 0.3) & (found > 9.5) & (levels > 0)]
    at = cutoffs.confident(0)
    assert (None if at is None else cutoffs.scores[at]) == min(good, default=None)
    asked = np.arange(levels[0], 14, 0.5)
    assert np.divide(*cutoffs.support(asked)) == pytest.approx([precision[levels <= one].max() for one in asked])


@given(st.lists(st.integers(0, 6), min_size=1, max_size=9), st.lists(st.integers(0, 6), min_size=1, max_size=20))
def test_the_area_below_a_drawn_roc_curve_is_the_auc(positives, negatives):
    counts = [(sum(n > p for n in negatives), negatives.count(p)) for p in sorted(positives, reverse=True)]
    x, y = np.array(curves(counts, len(negatives))["roc"]).T
    labels = [1] * len(positives) + [0] * len(negatives)
    assert np.trapezoid(y, x) == pytest.approx(roc_auc_score(labels, positives + negatives))


def test_a_precision_recall_curve_steps_at_each_positive():
    assert curves([(0, 0), (2, 0)], 5)["precision_recall"] == [(0, 1), (0.5, 1), (0.5, 0.5), (1, 0.5)]


def test_a_tied_positive_has_its_mean_precision_over_the_orderings():
    assert curves([(0, 2)], 5)["precision_recall"][0][1] == pytest.approx((1 + 1 / 2 + 1 / 3) / 3)
