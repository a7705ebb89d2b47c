import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from scoring.leaderboard import resampling
from scoring.leaderboard.ranking import rank_entries, ranks_by_value
from scoring.leaderboard.standings import head_to_head, leaderboard
from scoring.measures.per_term.results import measure


@pytest.fixture(scope="module")
def truth(built):
    return built.sets["held-out"]


@pytest.fixture(scope="module")
def entry(built, truth):
    def make(skill, seed=0, attempted=None):
        scores = np.random.default_rng(seed).random((len(built.release.genes), len(built.release.terms)))
        scores[truth.positives.genes, truth.positives.terms] **= 1 / (1 + skill)
        attempted = np.ones(scores.shape[1], bool) if attempted is None else attempted
        return measure(scores * attempted, attempted, truth)

    return make


def board(release, truth, category="all", **entries):
    return {row.entry: row for row in leaderboard(release, truth, entries) if row.category == category}


def test_better_entries_rank_higher_and_equal_ones_share_a_rank(built, truth, entry):
    rows = board(built.release, truth, weak=entry(0), twin=entry(50), strong=entry(50))
    assert [row.rank for row in rows.values()] == [3, 1, 1]
    assert rows["twin"].rank_range == rows["strong"].rank_range == (1, 1)
    assert rows["weak"].losses == 2 * rows["strong"].wins > 0


def test_statistics_cover_the_scorable_terms_of_the_category(built, truth, entry):
    results, release = entry(3), built.release
    categories = np.array(release.term_categories)[truth.scorable_terms(len(release.terms))]
    values = results["p20r"][categories == "BP 11-30"]
    row = board(release, truth, "BP 11-30", only=results)["only"]
    assert row.terms == len(values) > 2
    found = [row.statistics[f"{name}_p20r"] for name in ("mean", "median", "sd")]
    assert found == pytest.approx([values.mean(), np.median(values), values.std(ddof=1)])


def test_a_partial_entry_takes_no_part_in_that_category(built, truth, entry):
    release = built.release
    without_bp = np.array([not category.startswith("BP") for category in release.term_categories])
    entries = {"partial": entry(50, attempted=without_bp), "a": entry(20, 1), "b": entry(0, 2)}
    rows, alone = (
        board(release, truth, "BP 11-30", **entries),
        board(release, truth, "BP 11-30", a=entries["a"], b=entries["b"]),
    )
    assert (rows["partial"].coverage, rows["partial"].rank, rows["partial"].wins) == (0, None, None)
    assert rows["partial"].statistics["mean_auc"] == 0.5
    assert (rows["a"].wins, rows["a"].losses) == (alone["a"].wins, alone["a"].losses)
    assert board(release, truth, "MF 11-30", **entries)["partial"].rank is not None


def test_ranking_by_a_measure_follows_its_mean(built, truth, entry):
    release = copy.copy(built.release)
    release.settings = {"ranking": {"by": "p20r"}}
    rows = board(release, truth, **{f"e{seed}": entry(2, seed) for seed in range(8)}).values()
    assert [row.rank for row in rows] == rankdata([-row.statistics["mean_p20r"] for row in rows], "min").tolist()


def test_head_to_head_adds_up_to_the_totals(built, truth, entry):
    entries = {"a": entry(5), "b": entry(0, 1), "c": entry(60, 2)}
    wins = head_to_head(built.release, truth, list(entries.values()), "all")
    row = board(built.release, truth, **entries)["a"]
    assert (wins[0].sum(), wins[:, 0].sum()) == (row.wins, row.losses)


def test_the_range_equals_resampling_genes_one_draw_at_a_time(built, truth, entry):
    results, pairs = entry(3), truth.scorable_positives(len(built.release.terms))
    means = []
    for batch in range(resampling.RESAMPLES // resampling.RESAMPLES_AT_ONCE):
        random = np.random.default_rng([resampling.SEED, batch])
        for draw in random.integers(len(truth.genes), size=(resampling.RESAMPLES_AT_ONCE, len(truth.genes))):
            drawn = np.concatenate([np.flatnonzero(pairs.genes == gene) for gene in truth.genes[draw]])
            terms, shares = pairs.terms[drawn], results.share_below[drawn]
            means.append(np.mean([shares[terms == term].mean() for term in set(terms)]))
    expected = sorted(means)[25], sorted(means)[-26]
    assert board(built.release, truth, only=results)["only"].auc_range == pytest.approx(expected)


def test_ranks_of_resamples_match_scipy():
    samples = np.random.default_rng(0).integers(4, size=(50, 7)).astype(float)
    assert np.array_equal(ranks_by_value(samples), rankdata(-samples, "min", axis=1))


@given(st.lists(st.tuples(st.integers(-2, 2), st.sampled_from([0, 0.5, 0.5 + 1e-15, 1])), min_size=1, max_size=8))
def test_a_rank_is_one_more_than_the_entries_that_are_better(entries):
    wins, other = np.array(entries, float).T[:, None]
    values = {"wins": wins, "auc": other, "fmax": other, "smin": other}
    for rank_by, merit in {"wins": tuple, "fmax": lambda one: one[1], "smin": lambda one: -one[1]}.items():
        expected = [1 + sum(merit(rival) > merit(own) for rival in entries) for own in entries]
        assert rank_entries(rank_by, values).tolist() == [expected]


def test_studies_draw_their_genes_from_one_stream():
    random = np.random.default_rng(2008)
    expected = [np.bincount(random.integers(7, size=7), minlength=7) for _ in range(1000)]
    assert np.array_equal(resampling.draw_genes(7, seed_each_batch=False).T, expected)


def test_no_entries_give_an_empty_board(built, truth):
    assert leaderboard(built.release, truth, {}) == []
