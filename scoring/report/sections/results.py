"""The results of each round on each set, and first against revised entries."""

import numpy as np

from scoring.core.sets import EvaluationSet, SetKind
from scoring.documents.document import Document
from scoring.leaderboard.standings import Standing, leaderboard
from scoring.leaderboard.tables import CATEGORY_COLUMNS, TERM_COLUMNS, category_row, term_rows
from scoring.report import charts
from scoring.report.entries import MeasuredEntries, by_term

Board = dict[tuple[str, str], Standing]
"""By entrant and category."""
CAPTION = (
    "(a) Mean AUC over each category's terms; 0.5 is chance. (b) Each term on which an entry's AUC is significantly "
    "higher than another entry's is a win, drawn upwards, and each on which it is lower is a loss, drawn downwards "
    "(two-sided Z-test, α = 0.05). (c) The share of terms whose precision at 20% recall (P20R) is at least the value "
    "on the horizontal axis; higher is better. An entry has no mark in a category where it is partial or no term can "
    "be scored, and in (c) the terms that it left out count as ties."
)


def write_results(document: Document, measured: MeasuredEntries) -> None:
    document.section("Results")
    truths = [truth for truth in measured.built.sets.values() if truth.kind != SetKind.TRAINING]
    boards: dict[tuple[int, str], Board] = {}
    for number in sorted(measured.rounds):
        for truth in truths:
            boards[number, truth.name] = _write_board(document, measured, number, truth)
    if len(measured.rounds) > 1:
        _write_revisions(document, measured, truths, boards)


def _write_board(document: Document, measured: MeasuredEntries, number: int, truth: EvaluationSet) -> Board:
    release, categories, names = measured.release, measured.categories, measured.names
    entries = {name: results[truth.name] for name, results in measured.rounds[number].items()}
    standings = leaderboard(release, truth, entries)
    board = {(row.entry, row.category): row for row in standings}
    stem, title = f"round-{number}-{truth.name}", f"Round {number}, {truth.name} set{' (blind)' * truth.blind}"
    if not (terms := standings[-1].terms):
        document.note(f"{title}: no term has both a positive and a negative gene.")
        return board
    shares = {name: charts.share_reaching(results["p20r"]) for name, results in entries.items()}
    caption = f"{len(truth.genes):,} genes and {terms:,} scorable terms. {CAPTION}"
    with document.figure(stem, title, caption, 6.2 + charts.legend_height(names)) as figure:
        means, record, precision = figure.subplots(3)
        aucs = {name: [_mean(board[name, category], "auc") for category in categories] for name in entries}
        charts.category_dots(means, categories, names, aucs)
        charts.category_axis(record, categories)
        for place, name in enumerate(entries):
            look, rows = charts.look(names.index(name)), [board[name, category] for category in categories]
            record.vlines(
                charts.dodged(place, len(entries), len(categories)),
                [-(row.losses or 0) for row in rows],
                [row.wins or 0 for row in rows],
                color=look["color"],
                linewidth=min(4, 300 / len(categories) / len(entries)),
            )
            precision.plot(charts.PRECISIONS, shares[name], linewidth=1, **look)
        record.axhline(0, color="black", linewidth=0.6)
        record.update_datalim([(0, -1), (0, 1)])
        record.autoscale_view()
        record.yaxis.get_major_locator().set_params(integer=True)
        record.yaxis.set_major_formatter(lambda value, _: f"{abs(value):,.0f}")
        charts.label(means, "a  Mean AUC", y="AUC")
        charts.label(record, "b  Wins and losses", y="← losses     wins →")
        charts.label(precision, "c  Precision at 20% recall", "Precision", "Share of terms")
        charts.add_legend(figure, names, entries)
    document.table(
        f"{stem}-categories",
        "Wins, losses, and the mean, median and standard deviation of every measure",
        CATEGORY_COLUMNS,
        ([row.entry, *category_row(truth.name, row)[1:]] for row in standings),
    )
    reaching = ((name, *pair) for name in entries for pair in zip(charts.PRECISIONS, shares[name], strict=True))
    header = ("submission", "p20r_at_least", "share_of_terms")
    document.table(f"{stem}-precision", "Share of terms that reach each P20R", header, reaching)
    rows_of_terms = ([name, *row[1:]] for name in entries for row in term_rows(release, truth, {name: entries[name]}))
    document.table(f"{stem}-terms", "Every measure of every term", TERM_COLUMNS, rows_of_terms)
    return board


def _write_revisions(
    document: Document, measured: MeasuredEntries, truths: list[EvaluationSet], boards: dict[tuple[int, str], Board]
) -> None:
    revised = {}
    for name in measured.names:
        first, *later = sorted(number for number, entries in measured.rounds.items() if name in entries)
        if later and measured.rounds[first][name] is not measured.rounds[later[-1]][name]:
            revised[name] = (first, later[-1])
    if not revised:
        document.note("No entrant has both a first and a revised entry.")
        return

    def means(name: str, truth: EvaluationSet, category: str, measure: str) -> list[float]:
        return [_mean(boards[number, truth.name][name, category], measure) for number in revised[name]]

    caption = (
        "Each mark is one entrant in one category. Marks above the diagonal improved with the revision. Teams had "
        "seen their first results by then, so a gain on the same genes is no independent test."
    )
    height = 3 * len(truths) + charts.legend_height(measured.names)
    with document.figure("revisions", "First against revised entries", caption, height) as figure:
        for truth, panels in zip(truths, figure.subplots(len(truths), 2, squeeze=False), strict=True):
            for measure, axes in zip(("auc", "p20r"), panels, strict=True):
                for name in revised:
                    points = np.array([means(name, truth, category, measure) for category in measured.categories])
                    axes.plot(*points.T, linestyle="", **charts.look(measured.names.index(name)))
                charts.add_diagonal(axes)
                charts.label(axes, f"Mean {measure.upper()}, {truth.name}", "First", "Revised")
        charts.add_legend(figure, measured.names, revised)

    def changes(name: str, truth: EvaluationSet, category: str) -> list[int]:
        before, after = (by_term(truth, measured.rounds[number][name][truth.name], "auc") for number in revised[name])
        change = (after - before)[measured.release.category_masks[category]]
        return [int((change > 0).sum()), int((change < 0).sum())]

    header = ["submission", "set", "category", "first_round", "revised_round", "first_auc", "revised_auc"]
    header += ["first_p20r", "revised_p20r", "terms_with_higher_auc", "terms_with_lower_auc"]
    rows = (
        [
            *(name, truth.name, category, *revised[name]),
            *means(name, truth, category, "auc"),
            *means(name, truth, category, "p20r"),
            *changes(name, truth, category),
        ]
        for name in revised
        for truth in truths
        for category in measured.release.category_masks
    )
    document.table("revisions", "Means of first and revised entries", header, rows)


def _mean(row: Standing, measure: str) -> float:
    return np.nan if row.partial else row.statistics.get(f"mean_{measure}", np.nan)
