"""The names of the measures and ranking rules. This module is cheap to import."""

from typing import Literal

MEASURES = {
    "auc": "AUC",
    "auc50": "AUC up to 50 false positives",
    "recall_at_1pct_fpr": "Recall at 1% false positive rate",
    "p01r": "Precision at 1% recall",
    "p10r": "Precision at 10% recall",
    "p20r": "Precision at 20% recall",
    "p50r": "Precision at 50% recall",
    "p80r": "Precision at 80% recall",
    "auprc": "Average precision",
}
RECALL_PERCENTS = (1, 10, 20, 50, 80)
STATISTICS = ("mean", "median", "sd")
WINS = "wins"
# Gene-centric, so they belong to a branch and not to a term.
CAFA_MEASURES = {"fmax": "Fmax", "weighted_fmax": "Weighted Fmax", "smin": "Smin"}
LOWER_IS_BETTER = frozenset(("smin",))
# What a challenge may rank by.
RANKINGS = {WINS: "Wins minus losses", **MEASURES, **CAFA_MEASURES}
ALL_TERMS = "all"
# An entry that attempts less of a category is partial there.
LEAST_COVERAGE = 0.5

ZTest = Literal["pooled", "separate"]


def statistic_of(measure: str) -> str:
    """The name under which a standing holds the measure."""
    return measure if measure in CAFA_MEASURES else f"mean_{measure}"


def merit_of(measure: str, value: float) -> float:
    """Higher is better."""
    return -value if measure in LOWER_IS_BETTER else value


def ranking_rule(by: str) -> str:
    """What follows "ranked by"."""
    if by in CAFA_MEASURES:
        return f"{CAFA_MEASURES[by]}{' (lowest first)' * (by in LOWER_IS_BETTER)}, averaged over the branches"
    return "wins minus losses, then by mean AUC" if by == WINS else f"the mean of “{MEASURES[by]}”"
