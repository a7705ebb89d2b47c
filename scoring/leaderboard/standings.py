"""Compare entries on one evaluation set, category by category."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from statistics import fmean

import numpy as np

from scoring.built.release import Release
from scoring.core.arrays import Bools, Floats, Ints
from scoring.core.categories import Category
from scoring.core.sets import EvaluationSet, SetKind
from scoring.leaderboard.ranking import rank_entries
from scoring.leaderboard.resampled_measures import resampled_mean_aucs
from scoring.leaderboard.resampling import central_range, defined, draw_genes
from scoring.leaderboard.significance import beats, wins_and_losses
from scoring.measures.names import ALL_TERMS, CAFA_MEASURES, LEAST_COVERAGE, MEASURES, WINS, statistic_of
from scoring.measures.per_term.results import TermResults
from scoring.threads import threaded_map

# Few enough that their measures stay in the processor's cache.
ENTRIES_AT_ONCE = 16


@dataclass
class Standing:
    """One entry in one category. What does not apply to it is None."""

    entry: str
    category: str
    terms: int
    coverage: float
    statistics: dict[str, float] = field(default_factory=dict)
    """`mean_auc`, `median_auc`, `sd_auc` and so on, as far as there are terms to define them.

    `fmax`, `weighted_fmax` and `smin` are those of the category's whole branch; in `all`, their mean over branches.
    """
    rank: int | None = None
    wins: int | None = None
    losses: int | None = None
    auc_range: tuple[float, float] | None = None
    rank_range: tuple[int, int] | None = None

    @property
    def partial(self) -> bool:
        return self.coverage < LEAST_COVERAGE


def coverage(release: Release, attempted: Bools) -> dict[str, float]:
    """The share of each category's terms that an entry attempts. It needs no private data."""
    return {
        name: float(np.count_nonzero(attempted & terms) / np.count_nonzero(terms))
        for name, terms in release.category_masks.items()
    }


def summarize(release: Release, truth: EvaluationSet, entries: Mapping[str, TermResults]) -> list[Standing]:
    """Each entry's own statistics, by category and then by entry, before any comparison."""
    scorable, masks = truth.scorable_terms(len(release.terms)), release.category_masks
    columns = {category: np.flatnonzero(mask[scorable]) for category, mask in masks.items()}

    def of_entries(names: list[str]) -> list[Standing]:
        stacked = np.array([entries[name].measures for name in names])
        covered = [coverage(release, entries[name].attempted) for name in names]
        return [
            Standing(name, category, len(own), shares[category], found | _cafa_statistics(entries[name], category))
            for category, own in columns.items()
            for name, shares, found in zip(names, covered, _statistics(stacked.take(own, axis=-1)), strict=True)
        ]

    names, order = list(entries), {category: place for place, category in enumerate(masks)}
    batches = (names[start : start + ENTRIES_AT_ONCE] for start in range(0, len(names), ENTRIES_AT_ONCE))
    return sorted(chain.from_iterable(threaded_map(of_entries, batches)), key=lambda row: order[row.category])


def leaderboard(release: Release, truth: EvaluationSet, entries: Mapping[str, TermResults]) -> list[Standing]:
    """Statistics, wins, losses, ranks and their ranges, by category and then by entry."""
    standings = summarize(release, truth, entries)
    scorable, positives, negatives = _scorable_counts(release, truth)
    if not entries or not len(scorable):
        return standings
    aucs = np.array([results["auc"] for results in entries.values()])
    inside = {name: mask[scorable] for name, mask in release.category_masks.items()}
    # The training set's labels are public, so ranges there would say nothing about new genes.
    resampled = None if truth.kind == SetKind.TRAINING else _resample(release, truth, entries)

    @cache
    def record(category: str, rivals: tuple[int, ...]) -> Ints:
        """The rivals' wins and their losses. Those on all terms are sums, of parts that are mostly known by then."""
        if category == ALL_TERMS:
            total: Ints = np.sum([record(part, rivals) for part in inside if part != ALL_TERMS], axis=0)
            return total
        terms = inside[category]
        theirs = aucs[:, terms].take(rivals, axis=0)
        return np.array(wins_and_losses(theirs, positives[terms], negatives[terms], release.test))

    def compare(index: int) -> None:
        rows = standings[index * len(entries) : (index + 1) * len(entries)]
        if not rows[0].terms:
            return
        ranked = np.array([not row.partial for row in rows])
        if rivals := [row for row in rows if not row.partial]:
            _add_ranks(rivals, release.rank_by, *record(rows[0].category, tuple(np.flatnonzero(ranked).tolist())))
        if resampled is not None:
            _add_ranges(rows, ranked, defined(resampled[index]))

    list(threaded_map(compare, range(len(inside))))
    return standings


def head_to_head(release: Release, truth: EvaluationSet, entries: Sequence[TermResults], category: str) -> Ints:
    """Entries × entries: on how many of a category's terms the row beats the column."""
    scorable, positives, negatives = _scorable_counts(release, truth)
    inside = release.category_masks[category][scorable]
    aucs = np.array([results["auc"][inside] for results in entries]).reshape(len(entries), inside.sum())
    wins: Ints = beats(aucs[:, None], aucs[None], positives[inside], negatives[inside], release.test).sum(axis=2)
    return wins


def _scorable_counts(release: Release, truth: EvaluationSet) -> tuple[Ints, Ints, Ints]:
    scorable = truth.scorable_terms(len(release.terms))
    positives, negatives = truth.counts(len(release.terms))
    return scorable, positives[scorable], negatives[scorable]


def _statistics(values: Floats) -> list[dict[str, float]]:
    """`values` is entries × measures × terms."""
    terms = values.shape[-1]
    # Sorted, so that the same values on different terms give the same mean to the last bit.
    values = np.sort(values, axis=-1)
    columns = {}
    if terms:
        columns["mean"] = values.mean(axis=-1)
        columns["median"] = (values[..., (terms - 1) // 2] + values[..., terms // 2]) / 2
    if terms > 1:
        columns["sd"] = values.std(axis=-1, ddof=1)
    names = [f"{statistic}_{name}" for statistic in columns for name in MEASURES]
    table = np.hstack([np.empty((len(values), 0)), *columns.values()])
    return [dict(zip(names, row, strict=True)) for row in table.tolist()]


def _cafa_statistics(results: TermResults, category: str) -> dict[str, float]:
    own = Category(category).branch
    rows = [values for branch, values in results.branches.items() if category == ALL_TERMS or branch == own]
    return {name: fmean(values) for name, values in zip(CAFA_MEASURES, zip(*rows, strict=True), strict=False)}


def _add_ranks(rivals: list[Standing], rank_by: str, wins: Ints, losses: Ints) -> None:
    values = {WINS: (wins - losses)[None].astype(np.float64)}
    for name in {"auc", rank_by}:
        if all(statistic_of(name) in row.statistics for row in rivals):
            values[name] = np.array([[row.statistics[statistic_of(name)] for row in rivals]])
    # The training set has no CAFA measures, and is then ranked by wins.
    ranks = rank_entries(rank_by if rank_by in values else WINS, values)[0]
    for row, own in zip(rivals, np.column_stack([ranks, wins, losses]).tolist(), strict=True):
        row.rank, row.wins, row.losses = own


def _resample(release: Release, truth: EvaluationSet, entries: Mapping[str, TermResults]) -> Floats:
    groups = np.array(list(map(list(release.category_masks).index, release.term_categories)))
    share_below = [results.share_below for results in entries.values()]
    return resampled_mean_aucs(truth, share_below, groups, draw_genes(len(truth.genes)))


def _add_ranges(rows: list[Standing], ranked: Bools, means: Floats) -> None:
    for row, low, high in zip(rows, *central_range(means), strict=True):
        row.auc_range = (float(low), float(high))
    rivals = [row for row in rows if not row.partial]
    for row, best, worst in zip(rivals, *central_range(rank_entries("auc", {"auc": means[:, ranked]})), strict=True):
        row.rank_range = (int(best), int(worst))
