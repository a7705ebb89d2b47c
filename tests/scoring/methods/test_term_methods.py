import csv
import tracemalloc
from math import comb, log

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from scoring.built.datasets import read_matrix, read_network
from scoring.core.version_labels import VersionLabels
from scoring.methods import relations, similarities
from scoring.methods.one_term import TermMethods, ensemble, hypergeometric_scores
from scoring.methods.spell import BalancedExpression, spell_scores
from scoring.studies.derive import released_standard


@pytest.fixture(scope="module")
def task(built):
    release = built.release
    sizes = built.sets["held-out"].counts(len(release.terms))[0] * np.char.startswith(release.term_categories, "BP 31")
    version = released_standard(release, release.terms.names[sizes.argmax()]).versions[0]
    return release, int(sizes.argmax()), VersionLabels.of(version, release.genes.names)


def test_every_method_finds_unreleased_positives(built, task):
    release, term, labels = task
    assert np.flatnonzero(labels.positive).tolist() == release.labels.of_terms(term, term + 1).genes.tolist()
    unseen = np.setdiff1d(np.arange(len(release.genes)), release.training_genes)
    assert not labels.negative[unseen].any()
    true = np.concatenate([built.sets[name].positives.of_terms(term, term + 1).genes for name in ("held-out", "live")])
    scores = TermMethods(release).rank_with_all(*labels)
    aucs = {name: roc_auc_score(np.isin(unseen, true), values[unseen]) for name, values in scores.items()}
    assert list(aucs) == ["biopixie", "mefit", "spell", "ensemble"]
    assert min(aucs.values()) > 0.6, aucs


def test_no_method_finds_its_training_genes_without_signal(task):
    release, _, _ = task
    known = np.random.default_rng(0).random(len(release.genes)) < 0.2
    for name in ("biopixie", "mefit", "spell"):
        assert roc_auc_score(known, TermMethods(release).rank(name, known, ~known)) < 0.62, name


def probabilities(all_bins, known, negative):
    """The naive Bayes model, pair by pair."""
    odds = np.full(all_bins[0].shape, 0.05 / 0.95)
    for bins in all_bins:
        related = bins[np.triu(np.outer(known, known), 1)]
        unrelated = np.array([(bins[np.outer(known, negative)] == one).sum() + 1 for one in range(7)])
        for one, background in enumerate(unrelated / unrelated.sum()):
            odds[bins == one] *= ((related == one).sum() + 8 * background) / (len(related) + 8) / background
    return odds / (1 + odds) * (1 - np.eye(len(known)))


def test_blocks_give_what_the_whole_matrix_would(task, monkeypatch):
    release, _, (known, negative) = task
    monkeypatch.setattr(similarities, "CELLS_AT_ONCE", 20_000)
    values, edges = read_matrix(release, "expression"), read_network(release, "interactions")
    r = np.corrcoef(np.where(np.isnan(values), np.nanmean(values, axis=1)[:, None], values))
    pairs = r[np.triu_indices(len(r), 1)]
    by_r = np.digitize((r - pairs.mean()) / pairs.std(), (-1.5, -0.5, 0.5, 1.5, 2.5, 3.5))
    weights = edges.toarray()
    by_weight = (weights > 0) * (1 + np.digitize(weights, np.quantile(edges.data, (1 / 3, 2 / 3)), right=True))

    w = probabilities([by_r, by_weight], known, negative)
    links = relations.connectivity(
        [relations.correlation_evidence(values), relations.network_evidence(edges)], known, negative
    )
    assert links.to_known == pytest.approx(w[:, known].sum(axis=1))
    assert links.to_all == pytest.approx(w.sum(axis=1))

    w = probabilities([by_r], known, negative)
    np.fill_diagonal(w, np.nan)
    ratio = np.nanmean(w[:, known], axis=1) / np.nanmean(w, axis=1)
    assert TermMethods(release).rank("mefit", known, negative) == pytest.approx(ratio)


def test_the_hypergeometric_tail():
    links = relations.Connectivity(np.array([2.6, 0.2, 1.1]), np.array([4.2, 9.9, 15.9]))
    tails = [
        sum(comb(14, x) * comb(16, draws - x) for x in range(hits, draws + 1)) / comb(30, draws)
        for hits, draws in ((3, 4), (0, 10), (1, 16))
    ]
    assert hypergeometric_scores(links, np.array([True, True, False])) == pytest.approx(
        [-log(p) for p in tails], abs=1e-9
    )


def test_spell_weights_data_sets_by_how_well_the_known_genes_agree():
    random, known = np.random.default_rng(0), np.arange(80) < 10
    data = [random.normal(size=(80, 9)) + strength * np.outer(known, random.normal(size=9)) for strength in (2, 0.7)]
    means = []
    for values in data:
        profiles = (values - values.mean(axis=1)[:, None]) / values.std(axis=1)[:, None]
        # Inner products in the left singular vectors are the hat matrix, which needs no SVD.
        hat = profiles @ np.linalg.pinv(profiles.T @ profiles, 1e-9) @ profiles.T
        z = np.arctanh(np.clip(hat / np.sqrt(np.outer(hat.diagonal(), hat.diagonal())), -0.99, 0.99))
        np.fill_diagonal(z, np.nan)
        means.append(np.nanmean(((z - np.nanmean(z)) / np.nanstd(z))[:, known], axis=1))
    expected = np.average(means, axis=0, weights=[mean[known].mean() for mean in means])
    unmeasured = [BalancedExpression(np.vstack([values, np.full(9, np.nan)])) for values in data]
    assert spell_scores(unmeasured, np.append(known, False)) == pytest.approx([*expected, np.nan], nan_ok=True)


def test_the_ensemble_averages_over_the_methods_that_scored_a_gene():
    positive, negative = np.array([0, 1, 0, 0, 0], bool), np.array([1, 0, 0, 1, 0], bool)
    first, second = np.array([5, 4, 6, 1, np.nan]), np.array([np.nan, 2, 1, 2, np.nan])
    assert ensemble([first, second], positive, negative) == pytest.approx([0.5, 0.5, 0.5, 5 / 12, np.nan], nan_ok=True)


def test_the_published_ensemble_is_such_a_mean(shared_data):
    """Each published row is rebuilt as a ranking in which one gene has that precision."""
    with (shared_data / "mito" / "ensemble_top18_excerpt.csv").open() as file:
        for row in csv.DictReader(file):
            cells = [row[f"{name} Precision"] for name in ("bioPIXIE", "MEFIT", "Spell")]
            place, rankings = np.arange(4001), []
            for cell in filter(None, cells):
                found = round(float(cell) * 2000)
                top = (place <= found) | (place > 2000 + found)
                rankings.append(np.where(top, 1.0, np.nan))
            rankings += [np.full(4001, np.nan)] * cells.count("")
            mean = ensemble(rankings, (place > 0) & (place <= 2000), place > 2000)[0]
            assert mean == pytest.approx(float(row["Ensemble Precision"]), abs=5e-4)


def test_memory_does_not_grow_with_the_square_of_the_genes(monkeypatch):
    monkeypatch.setattr(similarities, "CELLS_AT_ONCE", 1 << 14)
    monkeypatch.setattr("scoring.threads.MOST_THREADS", 1)

    def peak(genes):
        values, known = np.random.default_rng(0).normal(size=(genes, 6)), np.arange(genes) % 4 == 0
        tracemalloc.start()
        relations.connectivity([relations.correlation_evidence(values)], known, ~known)
        spell_scores([BalancedExpression(values)], known)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(2400) < 3 * peak(600)
