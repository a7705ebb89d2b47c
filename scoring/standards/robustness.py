"""How far a leaderboard's order depends on which annotations happen to be known."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.arrays import Bools, Floats, Ints, Pairs
from scoring.evaluation.names import LEAST_COVERAGE, RANKINGS, ranking_rule
from scoring.evaluation.placement import Placement, place_positives
from scoring.evaluation.sets import EvaluationSet, Kind
from scoring.evaluation.uncertainty import SEED
from scoring.folder.private import BuiltChallenge
from scoring.folder.release import Release
from scoring.formats.predictions.read import read_predictions
from scoring.formats.tables import read_columns
from scoring.standards.findings import Findings, Table
from scoring.standards.hiding import ranking_in_trials, run_trials

RANDOM, LEAST_STUDIED = "random", "least-studied"
SHARES = (0.1, 0.25, 0.5, 0.75)
DRAWS = 40
SUMMARY_COLUMNS = ("hiding", "share", "pairs_in_order", "leader_stays", "pairs_in_auprc_order", "auprc_left")
PAIR_COLUMNS = ("hiding", "share", "entry", "other", "keeps_order", "keeps_auprc_order")
LATER_MEASURES = ("p20r", "auprc", "auc")
LATER_COLUMNS = (
    *("later", "entry", "rank", "later_rank"),
    *(f"{when}mean_{name}" for name in LATER_MEASURES for when in ("", "later_")),
)


class Stability(NamedTuple):
    """One way of hiding one share. Each matrix is entries × entries: the share of draws that keep a pair's order."""

    hiding: str
    share: float
    by_rank: Floats
    by_auprc: Floats
    leader_stays: float
    auprc_left: float
    """The entries' mean AUPRC, as a share of what it is with nothing hidden."""

    def summary(self) -> list[object]:
        pairs = np.triu_indices(len(self.by_rank), 1)
        by_rank, by_auprc = (float(kept[pairs].mean()) for kept in (self.by_rank, self.by_auprc))
        return [self.hiding, self.share, by_rank, self.leader_stays, by_auprc, self.auprc_left]


def study_counts(built: BuiltChallenge) -> Ints:
    """How well studied each gene is: its direct annotations, less those whose evidence the challenge excludes."""
    excluded = set(built.manifest["annotations"]["exclude_evidence"])
    genes, evidence = read_columns(built.private / "annotations.tsv", "id", "evidence")
    counts = Counter(gene for gene, code in zip(genes, evidence, strict=True) if code not in excluded)
    return np.array([counts[gene] for gene in built.gene_ids])


def stabilities(release: Release, entries: list[Placement], studied: Ints) -> list[Stability]:
    """Empty where there is no pair of entries, or no positive to spare."""
    if len(entries) < 2 or len(entries[0].pairs) < 2:
        return []
    genes = entries[0].pairs.genes
    whole = run_trials(release, entries, np.ones((1, len(genes)), bool))
    found = []
    for hiding, share, kept in hidden_positives(genes, studied):
        trials = run_trials(release, entries, kept)
        found.append(
            Stability(
                hiding,
                share,
                _same_order(whole.ranks, trials.ranks),
                _same_order(whole.means["auprc"], trials.means["auprc"]),
                float((trials.ranks[:, whole.ranks[0] == 1] == 1).any(axis=1).mean()),
                float(trials.means["auprc"].mean() / whole.means["auprc"].mean()),
            )
        )
    return found


def hidden_positives(genes: Ints, studied: Ints) -> Iterator[tuple[str, float, Bools]]:
    """Draws × positives, true for those that stay known. Within a draw, a larger share hides a smaller one too."""
    random = np.random.default_rng(SEED)
    keys = {
        RANDOM: random.random((DRAWS, len(genes))),
        # The draws differ only in the order of equally studied genes.
        LEAST_STUDIED: (studied + random.random((DRAWS, len(studied))))[:, genes],
    }
    for hiding, key in keys.items():
        turn = key.argsort(axis=1, kind="stable").argsort(axis=1)
        for share in SHARES:
            yield hiding, share, turn >= min(round(share * len(genes)), len(genes) - 1)


def later_sets(built: BuiltChallenge, truth: EvaluationSet) -> dict[str, EvaluationSet]:
    """By prospective set: `truth` with the later annotations counted as true, on the same genes and terms."""
    if truth.kind == Kind.PROSPECTIVE:
        return {}
    terms, grown = truth.scorable_terms(len(built.release.terms)), {}
    for name, later in built.sets.items():
        if later.kind == Kind.PROSPECTIVE:
            gained = later.positives.where(
                np.isin(later.positives.genes, truth.genes) & np.isin(later.positives.terms, terms)
            )
            both = Pairs.of(
                np.append(truth.positives.genes, gained.genes), np.append(truth.positives.terms, gained.terms)
            )
            grown[name] = EvaluationSet(f"{truth.name} with {name}", truth.kind, truth.genes, both)
    return grown


def later_rows(release: Release, name: str, now: Mapping[str, Placement], then: list[Placement]) -> list[list[object]]:
    """Rows of LATER_COLUMNS, in the leaderboard's order."""
    if not then or not len(then[0].pairs):
        return []
    both = [
        run_trials(release, entries, np.ones((1, len(entries[0].pairs)), bool), LATER_MEASURES)
        for entries in (list(now.values()), then)
    ]
    entries = list(now)
    return [
        [
            *(name, entries[at], *(int(trials.ranks[0, at]) for trials in both)),
            *(float(trials.means[measure][0, at]) for measure in LATER_MEASURES for trials in both),
        ]
        for at in np.argsort(both[0].ranks[0], kind="stable")
    ]


def pair_rows(entries: list[str], found: list[Stability]) -> list[list[object]]:
    """Rows of PAIR_COLUMNS."""
    pairs = np.transpose(np.triu_indices(len(entries), 1)).tolist()
    return [
        [one.hiding, one.share, entries[a], entries[b], float(one.by_rank[a, b]), float(one.by_auprc[a, b])]
        for one in found
        for a, b in pairs
    ]


def robustness_tables(
    built: BuiltChallenge, truth: EvaluationSet, entries: Mapping[str, Mapping[str, Placement]]
) -> dict[str, Table]:
    """Each entry has a placement, by the set's name, for `truth` and for each of its `later_sets`."""
    now = {name: placements[truth.name] for name, placements in entries.items()}
    found = stabilities(built.release, list(now.values()), study_counts(built))
    later = [
        row
        for name, grown in later_sets(built, truth).items()
        for row in later_rows(built.release, name, now, [placements[grown.name] for placements in entries.values()])
    ]
    return {
        "robustness": Table(SUMMARY_COLUMNS, [one.summary() for one in found]),
        "pairs": Table(PAIR_COLUMNS, pair_rows(list(now), found)),
        "later": Table(LATER_COLUMNS, later),
    }


def rank_note(rank_by: str) -> str:
    used = ranking_in_trials(rank_by)
    caveat = "as on the leaderboard" if used == rank_by else f"since {RANKINGS[rank_by]} is not worked out again"
    return f"Entries are ranked here by {ranking_rule(used)}, {caveat}."


def place_entry(built: BuiltChallenge, truth: EvaluationSet, scores: np.ndarray[Any, Any]) -> dict[str, Placement]:
    return {one.name: place_positives(scores, one) for one in (truth, *later_sets(built, truth).values())}


def robustness_of_files(built: BuiltChallenge, truth: EvaluationSet, files: Mapping[str, Path]) -> Findings:
    notes = [
        f"On {truth.name}. Hidden positives count as negatives; each share is drawn {DRAWS} times.",
        rank_note(built.release.rank_by),
    ]
    entries = {}
    for name, file in files.items():
        predictions = read_predictions(file, built.release.genes, built.release.terms)
        if predictions.attempted.mean() < LEAST_COVERAGE:
            notes.append(f"{name} attempts under half of the terms, so it has no rank and is left out.")
        else:
            entries[name] = place_entry(built, truth, predictions.scores)
    if len(entries) < 2:
        notes.append("It takes two ranked entries to have an order.")
    tables = robustness_tables(built, truth, entries)
    drawings = {"robustness": partial(_draw, tables["robustness"])} if tables["robustness"].rows else {}
    return Findings(tables, {**drawings}, notes)


def _same_order(whole: Floats | Ints, trials: Floats | Ints) -> Floats:
    before, after = (np.sign(values[:, :, None] - values[:, None]) for values in (whole, trials))
    kept: Floats = (before == after).mean(axis=0)
    return kept


def _draw(summary: Table, stem: Path) -> None:
    from scoring.figures import drawing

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
