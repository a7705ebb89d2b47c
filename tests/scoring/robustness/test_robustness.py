from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from scoring.built.release import Release
from scoring.leaderboard.rescoring import HiddenPositiveTrials
from scoring.leaderboard.score_files import measure_all
from scoring.leaderboard.standings import leaderboard
from scoring.measures.names import statistic_of
from scoring.robustness.experiment import RobustnessExperiment, hidden_positives, study_counts
from scoring.robustness.pairs import WAYS, PairOrders


def noise(built, seed):
    return np.random.default_rng(seed).random((len(built.release.genes), len(built.release.terms)))


def favouring(built, pairs, seed, lift=0.5):
    scores = noise(built, seed)
    scores[pairs.genes, pairs.terms] += lift
    return scores


def overall(release, truth, matrices):
    attempted = np.ones(len(release.terms), bool)
    results = {str(at): measure_all(scores, attempted, release, truth) for at, scores in enumerate(matrices)}
    return [row for row in leaderboard(release, truth, results) if row.category == "all"]


def outcome_of(built, truth, matrices):
    experiment = RobustnessExperiment(built, truth)
    return experiment.run({name: experiment.place(scores) for name, scores in matrices.items()})


@pytest.mark.parametrize(
    ("name", "rank_by"),
    [
        *(("held-out", "wins"), ("later", "wins"), ("held-out", "p20r"), ("training", "fmax")),
        *(("held-out", "fmax"), ("later", "weighted_fmax"), ("held-out", "smin"), ("later", "smin")),
    ],
)
def test_hiding_gives_what_scoring_again_would(built, name, rank_by):
    release, truth = Release(built.path), built.sets[name]
    release.settings["ranking"]["by"] = rank_by
    matrices = [(favouring(built, truth.positives, seed, 0.3) / 1.3).round(1) ** 4 for seed in (0, 1, 2, 2)]
    matrices += [0 * matrices[0], matrices[0] * (noise(built, 5) < 0.01)]
    pairs = truth.scorable_positives(len(release.terms))
    kept = np.random.default_rng(0).random((3, len(pairs))) < [[1], [0.6], [0.2]]
    kept[2] &= np.char.startswith(release.term_categories, "BP")[pairs.terms]
    hiding = HiddenPositiveTrials(release, truth, kept)
    trials = hiding.run(list(map(hiding.place, matrices)))
    for trial, keep in enumerate(kept):
        rows = overall(release, replace(truth, positives=pairs.where(keep)), matrices)
        assert trials.ranks[trial].tolist() == [row.rank for row in rows]
        for measured, means in trials.means.items():
            assert means[trial] == pytest.approx([row.statistics[statistic_of(measured)] for row in rows])


def test_the_stated_share_is_hidden_and_the_least_studied_go_first():
    genes, studied = np.repeat(np.arange(50), 4), np.arange(50) // 5
    for (hiding, share), kept in zip(WAYS, hidden_positives(genes, studied), strict=True):
        assert ((~kept).sum(axis=1) == 200 * share).all()
        in_order = [studied[genes[~keep]].max() <= studied[genes[keep]].min() for keep in kept]
        assert in_order == [hiding == "least-studied"] * len(kept)


def test_the_leading_entries_pairs_are_among_all_pairs():
    pairs = PairOrders(list("abcd"), np.random.default_rng(0).integers(41, size=(len(WAYS), 6, 2), dtype=np.uint8))
    assert [row[:4] for row in pairs[5:7]] == [["random", 0.1, "c", "d"], ["random", 0.25, "a", "b"]]
    assert list(pairs.leading(3)) == [row for row in pairs if "d" not in row]


def test_an_entry_that_is_good_on_little_studied_genes_loses_its_lead_when_they_go(built):
    truth, studied = built.sets["held-out"], study_counts(built)
    obscure = studied[truth.positives.genes] < 3
    assert 0.15 < obscure.mean() < 0.5
    matrices = {
        "explorer": favouring(built, truth.positives.where(obscure), 0, 1),
        "steady": favouring(built, truth.positives, 1, 0.04),
        "wrong": favouring(built, truth.positives, 2, -0.5),
    }
    kept = {tuple(row[:4]): row[4] for row in outcome_of(built, truth, matrices).pairs}
    assert kept["random", 0.1, "explorer", "steady"] == kept["random", 0.5, "steady", "wrong"] == 1
    assert kept["least-studied", 0.75, "explorer", "steady"] < 0.5


def test_later_annotations_lift_the_entry_that_predicted_them(built):
    truth, later = built.sets["held-out"], built.sets["later"]
    seer = favouring(built, truth.positives, 0, 0.4)
    seer[later.positives.genes, later.positives.terms] = 2
    matrices = [favouring(built, truth.positives, 1, 0.42), seer]
    rows = outcome_of(built, truth, dict(zip(("plain", "seer"), matrices, strict=True))).later.records()
    assert [(row["entry"], row["rank"], row["later_rank"]) for row in rows] == [("plain", 1, 2), ("seer", 2, 1)]

    true = np.zeros(seer.shape, bool)
    for pairs in (truth.positives, later.positives):
        true[pairs.genes, pairs.terms] = True
    terms, plain = truth.scorable_terms(seer.shape[1]), matrices[0]
    expected = np.mean([average_precision_score(true[truth.genes, term], plain[truth.genes, term]) for term in terms])
    assert rows[0]["later_mean_auprc"] == pytest.approx(expected)
