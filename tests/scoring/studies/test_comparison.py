from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from scoring.core.standard import Standard
from scoring.core.version_labels import VersionLabels
from scoring.leaderboard.resampled_measures import resampled_auprcs
from scoring.studies import curves
from scoring.studies.comparison import BIAS_NOTE, Comparison
from scoring.studies.sheet import LaboratoryOrder, laboratory_sheet


def genes(start, stop):
    return frozenset(f"g{number}" for number in range(start, stop))


@pytest.fixture(scope="module")
def planted():
    """One method finds the genes of the first tier, and another the twice as many of the second."""
    random = np.random.default_rng(0)
    standard = Standard({"old": genes(0, 50), "new": genes(50, 150)}, genes(60, 2000), genes(1990, 2000))

    def ranking(favoured):
        return {gene: random.normal() + 3 * (gene in favoured) for gene in sorted(genes(0, 2000))}

    rankings = {"fits": ranking(genes(0, 50)), "discovers": ranking(genes(35, 150)), "noise": ranking(())}
    return standard, rankings, Comparison(standard, rankings).findings()


def test_measures_agree_with_scikit_learn(planted):
    standard, rankings, findings = planted
    rows = findings.tables["versions"].records()
    assert [(row["positives"], row["negatives"], row["rank"]) for row in rows] == [
        *((50, 1930, rank) for rank in (1, 2, 3)),
        *((150, 1840, rank) for rank in (1, 2, 3)),
    ]
    assert [row["method"] for row in rows] == ["fits", "discovers", "noise", "discovers", "fits", "noise"]
    for row in rows:
        _, yes, no = next(version for version in standard.versions if version.name == row["version"])
        truth, scores = zip(*((gene in yes, rankings[row["method"]][gene]) for gene in yes | no), strict=True)
        assert row["auprc"] == pytest.approx(average_precision_score(truth, scores))


def test_a_planted_reversal_is_recovered(planted):
    _, _, findings = planted
    (row,) = findings.tables["reversals"].records()
    assert (row["earlier"], row["later"], row["led"], row["overtaken_by"]) == ("old", "new", "fits", "discovers")
    assert 0 < row["lead_before_low"] < row["lead_before"] < row["lead_before_high"]
    assert row["lead_after_low"] < row["lead_after"] < row["lead_after_high"] < 0
    assert row["share_reversed"] > 0.99
    assert BIAS_NOTE in findings.notes


def test_reversals_between_equally_good_methods_are_not_firm():
    random, standard = np.random.default_rng(1), Standard({"a": genes(0, 40), "b": genes(40, 80)}, genes(40, 600))
    rankings = {str(at): {g: random.normal() + (g in genes(0, 80)) for g in standard.genes} for at in range(6)}
    rows = Comparison(standard, rankings).findings().tables["reversals"].records()
    assert rows
    assert all(row["share_reversed"] < 0.8 for row in rows)


def test_gains_and_former_negatives(planted):
    _, rankings, findings = planted
    p10r = {(row["method"], row["version"]): row["p10r"] for row in findings.tables["versions"].records()}
    gain = findings.tables["gains"].records()[0]
    assert gain["p10r_gain"] == pytest.approx(p10r["discovers", "new"] / p10r["discovers", "old"] - 1)
    former = findings.tables["former-negatives"].records()
    assert {row["gene"] for row in former} == genes(60, 150)
    order = sorted(genes(0, 1990), key=rankings["discovers"].get, reverse=True)
    assert all(row["rank in discovers"] == order.index(row["gene"]) + 1 for row in former)


def test_a_control_moves_no_mean_and_a_gain_from_about_zero_is_left_blank():
    standard = Standard({"old": genes(0, 2), "new": genes(2, 12)}, genes(2, 600))
    rankings = {
        "team": {gene: float(gene in genes(0, 12)) for gene in standard.genes},
        "control": {gene: (gene in genes(2, 12)) - (gene in genes(0, 2)) for gene in standard.genes},
    }
    findings = Comparison(standard, rankings, ["control"]).findings()
    team, control = findings.tables["gains"].records()
    assert (control["validated_p10r"], control["p10r_gain"]) == (1, None)
    assert f"from {team['expected_p10r']:.3f} to 1.000 ({team['p10r_gain']:+.0%}). Controls" in findings.notes[0]
    only_controls = Comparison(standard, rankings, list(rankings)).findings()
    assert not any("mean precision" in note for note in only_controls.notes)


def test_unlisted_genes_tie_below_negative_scores():
    standard = Standard({"t": frozenset("a")}, frozenset("bc"))
    rankings = {"listed": {"a": -1e308, "stranger": 5}, "unlisted": {"b": -7}}
    assert [row["auprc"] for row in Comparison(standard, rankings).version_table().records()] == [
        1,
        pytest.approx(5 / 12),
    ]


CASES = st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=4).map(
    lambda rest: [(1, True), (1, False), *rest]
)


def arrays(case):
    scores, positive = map(np.array, zip(*case, strict=True))
    return scores.astype(float), VersionLabels(positive, ~positive)


@given(CASES)
def test_a_curve_is_the_mean_over_all_orderings_of_ties(case):
    ranked = [sorted(order, key=lambda gene: -gene[0]) for order in permutations(case)]
    places = np.array([np.flatnonzero([positive for _, positive in order]) + 1 for order in ranked])
    expected = (np.arange(1, places.shape[1] + 1) / places).mean(axis=0)
    assert curves.precision_curve(*arrays(case)) == pytest.approx(expected)


@given(CASES, st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_a_resample_scores_as_the_repeated_genes_would(case, counts):
    counts = [1, 2, *counts][: len(case)]
    repeated = [gene for gene, count in zip(case, counts, strict=True) for _ in range(count)]
    scores, labels = arrays(case)
    found = resampled_auprcs([scores], labels, np.array(counts, np.uint8)[:, None])[0]
    assert found == pytest.approx([curves.measures(*arrays(repeated))["auprc"]])


def test_the_sheet_has_the_best_untested_genes_on_balanced_plates():
    standard = Standard({"t": genes(0, 5)}, genes(5, 100), genes(6, 8))
    ranking = {f"g{number}": 100.0 - number for number in range(100)}
    order = LaboratoryOrder(plates=2, controls=2, tested={"g5", "g9"}, annotated=genes(0, 20))
    tables = laboratory_sheet(standard, ranking, order).tables
    classes = {row["gene"]: row["class"] for row in tables["candidates"].records()}
    assert classes == {
        **dict.fromkeys(genes(8, 20) - {"g9"}, "known"),
        **dict.fromkeys(genes(20, 29), "unknown"),
        **dict.fromkeys(genes(0, 4), "positive control"),
    }
    for plate in (1, 2):
        wells = [(row["gene"], row["well"]) for row in tables["plates"].records() if row["plate"] == plate]
        assert len({well for _, well in wells}) == 96
        assert sorted(Counter(gene for gene, _ in wells).values()) == [6] * 12 + [24]
        for part, wild in ((slice(1), 3), (slice(1, None), 2)):
            counts = Counter((gene, well[part]) for gene, well in wells)
            assert all(count == (wild if gene == "wild type" else 1) for (gene, _), count in counts.items())
