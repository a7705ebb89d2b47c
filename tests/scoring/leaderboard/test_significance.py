from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from scoring.leaderboard.significance import auc_variance, beats, wins_and_losses, z_score


def textbook_error(a, m, n):
    return (
        max((a * (1 - a) + (m - 1) * (a / (2 - a) - a * a) + (n - 1) * (2 * a * a / (1 + a) - a * a)) / (m * n), 0)
        ** 0.5
    )


def test_worked_example():
    assert auc_variance(0.893, 51, 58) ** 0.5 == pytest.approx(0.032512, abs=5e-7)
    assert z_score(np.array(0.893), np.array(0.75), 51, 58, "pooled") == pytest.approx(2.452872, abs=5e-7)


@pytest.mark.parametrize("test", ["pooled", "separate"])
@given(seed=st.integers(0, 2**32), entries=st.integers(1, 9))
def test_totals_equal_testing_every_pair(test, seed, entries):
    random = np.random.default_rng(seed)
    aucs = np.where(
        random.random((entries, 12)) < 0.3, random.choice([0, 0.5, 1], (entries, 12)), random.random((entries, 12))
    )
    positives, negatives = random.integers(1, 40, 12), random.integers(1, 900, 12)
    wins, losses = np.zeros((2, entries), int)
    for term, (m, n) in enumerate(zip(positives, negatives, strict=True)):
        for first, second in permutations(range(entries), 2):
            a, b = aucs[first, term], aucs[second, term]
            pooled = 2**0.5 * textbook_error((a + b) / 2, m, n)
            error = pooled if test == "pooled" else np.hypot(textbook_error(a, m, n), textbook_error(b, m, n))
            if a - b > norm.ppf(0.975) * error:
                wins[first] += 1
                losses[second] += 1
    assert np.array_equal(wins_and_losses(aucs, positives, negatives, test), (wins, losses))


def test_random_entries_differ_about_one_time_in_twenty_with_a_single_positive():
    first, second = np.random.default_rng(0).random((2, 50_000))
    assert 2 * beats(first, second, 1, 600, "pooled").mean() == pytest.approx(0.05, abs=0.015)
