"""How far a leaderboard's order depends on which annotations happen to be known."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.built.entries import read_entry
from scoring.built.private import BuiltChallenge
from scoring.core.arrays import Bools, Ints, Pairs
from scoring.core.scores import Scores
from scoring.core.sets import EvaluationSet, SetKind
from scoring.documents.document import Document
from scoring.formats.tables import OutputTable, read_columns
from scoring.leaderboard.resampling import SEED
from scoring.leaderboard.rescoring import HiddenPositiveTrials, PlacedEntry
from scoring.measures.names import LEAST_COVERAGE, ranking_rule
from scoring.robustness.pairs import (
    DRAWS,
    LEAST_STUDIED,
    PAIR_COLUMNS,
    RANDOM,
    SHARES,
    WAYS,
    PairOrders,
    draws_in_order,
)
lazy from scoring.documents.figures import drawing

SUMMARY_COLUMNS = ("hiding", "share", "pairs_in_order", "leader_stays", "pairs_in_auprc_order", "auprc_left")
LATER_MEASURES = ("p20r", "auprc", "auc")
LATER_COLUMNS = (
    *("later", "entry", "rank", "later_rank"),
    *(f"{when}mean_{name}" for name in LATER_MEASURES for when in ("", "later_")),
)
NOTHING_HIDDEN = slice(1)
PlacedEntries = Mapping[str, Mapping[str, PlacedEntry]]
"""By the entry's name, and then by the key of each of an experiment's hidings."""


class RobustnessTables(NamedTuple):
    summary: OutputTable
    pairs: PairOrders
    later: OutputTable


class RobustnessExperiment:
    """One set with its positives hidden in each of WAYS, and with those of each prospective set added."""

    def __init__(self, built: BuiltChallenge, truth: EvaluationSet) -> None:
        release, terms = built.release, len(built.release.terms)
        genes = truth.scorable_positives(terms).genes
        kept = np.vstack([np.ones(len(genes), bool), *hidden_positives(genes, study_counts(built))])
        self.now = HiddenPositiveTrials(release, truth, kept)
        self.later = {
            name: HiddenPositiveTrials(release, grown, np.ones((1, len(grown.scorable_positives(terms))), bool))
            for name, grown in later_sets(built, truth).items()
        }
        self.hidings = [self.now, *self.later.values()]

    def place(self, scores: Scores) -> dict[str, PlacedEntry]:
        return {hiding.key: hiding.place(scores) for hiding in self.hidings}

    def run(self, entries: PlacedEntries) -> RobustnessTables:
        return RobustnessTables(*self._hide(entries), OutputTable(LATER_COLUMNS, list(self._later_rows(entries))))

    def _hide(self, entries: PlacedEntries) -> tuple[OutputTable, PairOrders]:
        """Both are empty where there is no pair of entries, or no positive to spare."""
        if len(entries) < 2 or self.now.kept.shape[1] < 2:
            return OutputTable(SUMMARY_COLUMNS, []), PairOrders([], np.zeros((len(WAYS), 0, 2), np.uint8))
        placed = [own[self.now.key] for own in entries.values()]
        whole = self.now.run(placed, NOTHING_HIDDEN)
        ranks, auprc, rows, counts = whole.ranks[0], whole.means["auprc"][0], [], []
        for at, way in enumerate(WAYS):
            trials = self.now.run(placed, slice(1 + at * DRAWS, 1 + (at + 1) * DRAWS))
            kept = [draws_in_order(ranks, trials.ranks), draws_in_order(auprc, trials.means["auprc"])]
            by_rank, by_auprc = (float(own.mean() / DRAWS) for own in kept)
            leader_stays = float((trials.ranks[:, ranks == 1] == 1).any(axis=1).mean())
            rows.append([*way, by_rank, leader_stays, by_auprc, float(trials.means["auprc"].mean() / auprc.mean())])
            counts.append(np.column_stack(kept))
        return OutputTable(SUMMARY_COLUMNS, rows), PairOrders(list(entries), np.array(counts))

    def _later_rows(self, entries: PlacedEntries) -> Iterator[list[object]]:
        """For each prospective set, in the leaderboard's order."""
        names = list(entries)
        for name, later in self.later.items():
            if not names or not later.kept.size:
                continue
            both = [
                hiding.run([own[hiding.key] for own in entries.values()], NOTHING_HIDDEN, LATER_MEASURES)
                for hiding in (self.now, later)
            ]
            for at in np.argsort(both[0].ranks[0], kind="stable"):
                yield [
                    *(name, names[at], *(int(trials.ranks[0, at]) for trials in both)),
                    *(float(trials.means[measure][0, at]) for measure in LATER_MEASURES for trials in both),
                ]


def study_counts(built: BuiltChallenge) -> Ints:
    """How well studied each gene is: its direct annotations, less those whose evidence the challenge excludes."""
    excluded = set(built.manifest["annotations"]["exclude_evidence"])
    genes, evidence = read_columns(built.private / "annotations.tsv", "id", "evidence")
    counts = Counter(gene for gene, code in zip(genes, evidence, strict=True) if code not in excluded)
    return np.array([counts[gene] for gene in built.gene_ids])


def hidden_positives(genes: Ints, studied: Ints) -> Iterator[Bools]:
    """For each of WAYS, draws × positives: those that stay known. Within a draw, a share hides all smaller ones."""
    random = np.random.default_rng(SEED)
    keys = {
        RANDOM: random.random((DRAWS, len(genes))),
        # The draws differ only in the order of equally studied genes.
        LEAST_STUDIED: (studied + random.random((DRAWS, len(studied))))[:, genes],
    }
    turns = {hiding: key.argsort(axis=1, kind="stable").argsort(axis=1) for hiding, key in keys.items()}
    return (turns[hiding] >= min(round(share * len(genes)), len(genes) - 1) for hiding, share in WAYS)


def later_sets(built: BuiltChallenge, truth: EvaluationSet) -> dict[str, EvaluationSet]:
    """By prospective set: `truth` with the later annotations counted as true, on the same genes and terms."""
    if truth.kind == SetKind.PROSPECTIVE:
        return {}
    terms, grown = truth.scorable_terms(len(built.release.terms)), {}
    for name, later in built.sets.items():
        if later.kind == SetKind.PROSPECTIVE:
            gained = later.positives.where(
                np.isin(later.positives.genes, truth.genes) & np.isin(later.positives.terms, terms)
            )
            both = Pairs.of(
                np.append(truth.positives.genes, gained.genes), np.append(truth.positives.terms, gained.terms)
            )
            grown[name] = EvaluationSet(f"{truth.name} with {name}", truth.kind, truth.genes, both)
    return grown


def robustness_of_files(built: BuiltChallenge, truth: EvaluationSet, files: Mapping[str, Path]) -> Document:
    experiment, entries = RobustnessExperiment(built, truth), {}
    notes = [
        f"On {truth.name}. Hidden positives count as negatives; each share is drawn {DRAWS} times.",
        f"As on the leaderboard, entries are ranked by {ranking_rule(experiment.now.rank_by)}.",
    ]
    for name, file in files.items():
        predictions = read_entry(file, built.release)
        if predictions.attempted.mean() < LEAST_COVERAGE:
            notes.append(f"{name} attempts under half of the terms, so it has no rank and is left out.")
        else:
            entries[name] = experiment.place(predictions.scores)
    if len(entries) < 2:
        notes.append("It takes two ranked entries to have an order.")
    summary, pairs, later = experiment.run(entries)
    tables = {"robustness": summary, "pairs": OutputTable(PAIR_COLUMNS, pairs), "later": later}
    return Document(tables, {"robustness": partial(_draw, summary)} if summary.rows else {}, notes)


def _draw(summary: OutputTable, stem: Path) -> None:
    titles = {
        "pairs_in_order": "Pairs that keep their order by rank",
        "pairs_in_auprc_order": "Pairs that keep their order by AUPRC",
        "auprc_left": "Mean AUPRC that is left",
    }
    with drawing(stem, 7.5, 2.7) as figure:
        for axes, (column, title) in zip(figure.subplots(1, 3, sharey=True), titles.items(), strict=True):
            for hiding, style in ((RANDOM, "o-"), (LEAST_STUDIED, "s--")):
                values = [100 * row[column] for row in summary.records() if row["hiding"] == hiding]
                axes.plot([0, *(100 * share for share in SHARES)], [100, *values], style, markersize=3)
            axes.set(xlabel="Positives hidden (%)")
            axes.set_title(f"{title} (%)", fontsize=8)
        axes.set_ylim(bottom=0)
        figure.legend(axes.lines, ["At random", "Least-studied genes first"], loc="outside lower center", ncols=2)
