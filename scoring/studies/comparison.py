"""Ranked lists under every version of a standard."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property, partial
from itertools import combinations
from operator import itemgetter
from statistics import fmean
from typing import Any

import numpy as np

from scoring.core.arrays import Floats
from scoring.core.standard import Standard
from scoring.core.version_labels import VersionLabels
from scoring.documents.document import Document
from scoring.documents.figures import short
from scoring.errors import InputError
from scoring.formats.tables import OutputTable
from scoring.leaderboard.ranking import ranks_by_value
from scoring.leaderboard.resampled_measures import resampled_auprcs
from scoring.leaderboard.resampling import RESAMPLES, central_range, defined, draw_genes
from scoring.measures.names import MEASURES
from scoring.studies import curves, figures

Rankings = Mapping[str, Mapping[str, float]]
"""By method, each gene's score."""

BIAS_NOTE = (
    "A tier that was found by testing one method's predictions favours that method: "
    "genes that only the others rank highly were never tested, and still count against them."
)
# A gain relative to less than this says how small the start was, and nothing else.
LEAST_BASE_PRECISION = 0.005
REVERSAL_COLUMNS = (
    *("earlier", "later", "led", "overtaken_by"),
    *("lead_before", "lead_before_low", "lead_before_high", "lead_after", "lead_after_low", "lead_after_high"),
    "share_reversed",
)


def relative_gain(before: float, after: float) -> float | None:
    return after / before - 1 if before >= LEAST_BASE_PRECISION else None


class Comparison:
    def __init__(self, standard: Standard, rankings: Rankings, controls: Collection[str] = ()) -> None:
        """`controls` names the rankings that are compared like the others, but count towards no mean."""
        self.standard, self.rankings, self.methods = standard, rankings, list(rankings)
        self.controls = controls
        self.genes = [gene for gene in standard.genes if gene not in standard.withheld]
        self.scores = {name: curves.levels(ranking, self.genes) for name, ranking in rankings.items()}
        self.labels = {
            version.name: VersionLabels.of(version, self.genes)
            for version in standard.versions
            if version.positives and version.negatives
        }
        if not self.labels:
            raise InputError("no version of the standard has both a positive and a negative gene that is not withheld")
        self.versions = list(self.labels)
        self.measures = {
            (method, version): curves.measures(scores, labels)
            for version, labels in self.labels.items()
            for method, scores in self.scores.items()
        }
        # Rounded, so that the last bits of two equal sums make neither a rank nor a reversal.
        self.auprc = {
            version: np.array([self.measures[method, version]["auprc"] for method in self.methods]).round(12)
            for version in self.versions
        }

    def findings(self) -> Document:
        tables = {
            "versions": self.version_table(),
            "gains": self.gain_table(),
            "reversals": OutputTable(REVERSAL_COLUMNS, sorted(self._reversals(), key=lambda row: -row[-1])),
            "former-negatives": self.former_negatives(),
            "curves": self._curve_table(),
        }
        panels = [self.panel(version, short(version, 24)) for version in self.versions]
        drawings = {"curves": partial(figures.draw_curves, panels, min(len(panels), 3))}
        bars = partial(figures.draw_auprc, self.methods, {name: self._bar(name) for name in self.versions})
        return Document(tables, {**drawings, "auprc": bars}, list(self._notes(tables)))

    def version_table(self) -> OutputTable:
        rows = []
        for version, labels in self.labels.items():
            counts = [int(side.sum()) for side in labels]
            for method, rank in self._ranked(version):
                rows.append([method, version, *counts, *self.measures[method, version].values(), rank])
        return OutputTable(("method", "version", "positives", "negatives", *MEASURES, "rank"), rows)

    def gain_table(self) -> OutputTable:
        """What the first version leads one to expect, against what each later one validates."""
        rows = []
        for version in self.versions[1:]:
            for method, _ in self._ranked(version):
                first, now = self.measures[method, self.versions[0]], self.measures[method, version]
                precisions = first["p10r"], now["p10r"]
                rows.append([method, version, first["auprc"], now["auprc"], *precisions, relative_gain(*precisions)])
        measured = ("expected_auprc", "validated_auprc", "expected_p10r", "validated_p10r", "p10r_gain")
        return OutputTable(("method", "version", *measured), rows)

    def former_negatives(self) -> OutputTable:
        """With each method's rank for the gene among the standard's, the middle one in a tie."""
        ranks = []
        for scores in self.scores.values():
            ordered = np.sort(-scores)
            ranks.append((ordered.searchsorted(-scores) + ordered.searchsorted(-scores, "right") + 1) / 2)
        rows = []
        for before, after in zip(self.standard.versions, self.standard.versions[1:], strict=False):
            turned = after.positives & before.negatives
            found: list[list[Any]] = [
                [gene, after.name, *(float(r[at]) for r in ranks)]
                for at, gene in enumerate(self.genes)
                if gene in turned
            ]
            rows += sorted(found, key=lambda row: min(row[2:]))
        return OutputTable(("gene", "tier", *(f"rank in {method}" for method in self.methods)), rows)

    def panel(self, version: str, title: str) -> figures.Panel:
        """With many methods, those that lead under the last version."""
        leading = sorted(np.argsort(-self.auprc[self.versions[-1]], kind="stable")[: figures.MOST_CURVES])
        shown = {self.methods[at]: self._curves[self.methods[at], version] for at in leading}
        return figures.Panel(title, shown, int(self.labels[version].positive.sum()), self._chance(version))

    def _ranked(self, version: str) -> list[tuple[str, int]]:
        ranks = ranks_by_value(self.auprc[version][None])[0].tolist()
        return sorted(zip(self.methods, ranks, strict=True), key=itemgetter(1))

    @cached_property
    def _curves(self) -> dict[tuple[str, str], Floats]:
        return {key: curves.precision_curve(self.scores[key[0]], self.labels[key[1]]) for key in self.measures}

    def _curve_table(self) -> OutputTable:
        rows = [
            (*key, found / len(curve), precision)
            for key, curve in self._curves.items()
            for found, precision in enumerate(curve.tolist(), 1)
        ]
        return OutputTable(("method", "version", "recall", "precision"), rows)

    def _chance(self, version: str) -> float:
        positives, negatives = (int(side.sum()) for side in self.labels[version])
        return positives / (positives + negatives)

    def _bar(self, version: str) -> figures.Bars:
        low, high = central_range(defined(self._resampled[version]))
        return figures.Bars(self.auprc[version], low, high, self._chance(version))

    @cached_property
    def _resampled(self) -> dict[str, Floats]:
        draws = draw_genes(len(self.genes), seed_each_batch=False)
        return {name: resampled_auprcs(self.scores.values(), labels, draws) for name, labels in self.labels.items()}

    def _reversals(self) -> Iterator[list[Any]]:
        for pair in combinations(self.versions, 2):
            before, after = (self.auprc[version][:, None] - self.auprc[version] for version in pair)
            for led, other in np.argwhere((before > 0) & (after < 0)).tolist():
                leads = np.column_stack([self._resampled[one][:, led] - self._resampled[one][:, other] for one in pair])
                leads = defined(leads)
                ranges = np.column_stack([(before[led, other], after[led, other]), *central_range(leads)])
                share = float(np.mean((leads[:, 0] > 0) & (leads[:, 1] < 0)))
                yield [*pair, self.methods[led], self.methods[other], *ranges.ravel().tolist(), share]

    def _notes(self, tables: Mapping[str, OutputTable]) -> Iterator[str]:
        first, last = self.versions[0], self.versions[-1]
        if skipped := [name for name in self.standard.tiers if name not in self.labels]:
            yield f"No positive gene is left to judge by in: {', '.join(skipped)}."
        if first == last:
            return
        if judged := [method for method in self.methods if method not in self.controls]:
            before, after = (fmean(self.measures[method, one]["p10r"] for method in judged) for one in (first, last))
            gain = relative_gain(before, after)
            yield (
                f"From “{first}” to “{last}”, the mean precision at 10% recall goes from {before:.3f} to {after:.3f}"
                + ("." if gain is None else f" ({gain:+.0%}).")
                + (" Controls are left out of this mean." if self.controls else "")
            )
        yield (
            f"The share of positives, which is what a random order reaches, goes from "
            f"{self._chance(first):.1%} to {self._chance(last):.1%}."
        )
        firm = sum(row[-1] >= 0.95 for row in tables["reversals"].rows)
        yield (
            f"Reversals of order between versions: {len(tables['reversals'].rows):,}. "
            f"Those that recur in at least 95% of {RESAMPLES:,} resamples of the genes: {firm:,}."
        )
        yield f"Former negatives that turned out positive: {len(tables['former-negatives'].rows):,}."
        yield BIAS_NOTE
