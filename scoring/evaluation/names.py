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
# What a challenge may rank by.
RANKINGS = {WINS: "Wins minus losses", **MEASURES}
ALL_TERMS = "all"
# An entry that attempts less of a category is partial there.
LEAST_COVERAGE = 0.5

ZTest = Literal["pooled", "separate"]
