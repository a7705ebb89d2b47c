from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from scoring.evaluation.leaderboard import leaderboard
from scoring.evaluation.measures import measure
from scoring.evaluation.placement import place_positives
from scoring.folder.release import Release
from scoring.standards.hiding import run_trials
from scoring.standards.robustness import hidden_positives, place_entry, rank_note, robustness_tables, study_counts


def noise(built, seed):
    return np.random.default_rng(seed).random((len(built.release.genes), len(built.release.terms)))


def favouring(built, pairs, seed, lift=0.5):
    scores = noise(built, seed)
    scores[pairs.genes, pairs.terms] += lift
    return scores


def overall(release, truth, matrices):
    attempted = np.ones(len(release.terms), bool)
    results = {str(at): measure(scores, attempted, truth) for at, scores in enumerate(matrices)}
    return [row for row in leaderboard(release, truth, results) if row.category == "all"]


@pytest.mark.parametrize(("name", "rank_by"), [("held-out", "wins"), ("later", "wins"), ("held-out", "p20r")])
def test_hiding_gives_what_scoring_again_would(built, name, rank_by):
    release, truth = Release(built.path), built.sets[name]
    release.settings["ranking"]["by"] = rank_by
    matrices = [favouring(built, truth.positives, seed, 0.3).round(1) for seed in (0, 1, 2, 3, 3)]
    placements = [place_positives(scores, truth) for scores in matrices]
    pairs = placements[0].pairs
    kept = np.random.default_rng(0).random((3, len(pairs))) < [[1], [0.6], [0.2]]
    trials = run_trials(release, placements, kept)
    for trial, keep in enumerate(kept):
        rows = overall(release, replace(truth, positives=pairs.where(keep)), matrices)
        assert trials.ranks[trial].tolist() == [row.rank for row in rows]
        for measured, means in trials.means.items():
            assert means[trial] == pytest.approx([row.statistics[f"mean_{measured}"] for row in rows])


def test_wins_stand_in_for_a_measure_that_is_not_worked_out_again(built):
    release, truth = Release(built.path), built.sets["held-out"]
    placements = [place_positives(favouring(built, truth.positives, 0, lift), truth) for lift in (0, 0.5)]
    release.settings["ranking"]["by"] = "smin"
    assert run_trials(release, placements, np.ones((1, len(placements[0].pairs)), bool)).ranks.tolist() == [[2, 1]]
    assert "since Smin is not worked out again" in rank_note("smin")


def test_the_stated_share_is_hidden_and_the_least_studied_go_first():
    genes, studied = np.repeat(np.arange(50), 4), np.arange(50) // 5
    for hiding, share, kept in hidden_positives(genes, studied):
        assert ((~kept).sum(axis=1) == 200 * share).all()
        in_order = [studied[genes[~keep]].max() <= studied[genes[keep]].min() for keep in kept]
        assert in_order == [hiding == "least-studied"] * len(kept)


def test_an_entry_that_is_good_on_little_studied_genes_loses_its_lead_when_they_go(built):
    truth, studied = built.sets["held-out"], study_counts(built)
    obscure = studied[truth.positives.genes] < 3
    assert 0.15 < obscure.mean() < 0.5
    matrices = {
        "explorer": favouring(built, truth.positives.where(obscure), 0, 1),
        "steady": favouring(built, truth.positives, 1, 0.04),
        "wrong": favouring(built, truth.positives, 2, -0.5),
    }
    tables = robustness_tables(built, truth, {name: place_entry(built, truth, one) for name, one in matrices.items()})
    kept = {tuple(row[:4]): row[4] for row in tables["pairs"].rows}
    assert kept["random", 0.1, "explorer", "steady"] == kept["random", 0.5, "steady", "wrong"] == 1
    assert kept["least-studied", 0.75, "explorer", "steady"] < 0.5


def test_later_annotations_lift_the_entry_that_predicted_them(built):
    truth, later = built.sets["held-out"], built.sets["later"]
    seer = favouring(built, truth.positives, 0, 0.4)
    seer[later.positives.genes, later.positives.terms] = 2
    matrices = [favouring(built, truth.positives, 1, 0.42), seer]
    entries = {name: place_entry(built, truth, one) for name, one in zip(("plain", "seer"), matrices, strict=True)}
    rows = robustness_tables(built, truth, entries)["later"].records()
    assert [(row["entry"], row["rank"], row["later_rank"]) for row in rows] == [("plain", 1, 2), ("seer", 2, 1)]

    true = np.zeros(seer.shape, bool)
    for pairs in (truth.positives, later.positives):
        true[pairs.genes, pairs.terms] = True
    terms, plain = truth.scorable_terms(seer.shape[1]), matrices[0]
    expected = np.mean([average_precision_score(true[truth.genes, term], plain[truth.genes, term]) for term in terms])
    assert rows[0]["later_mean_auprc"] == pytest.approx(expected)
