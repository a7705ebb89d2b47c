"""What each data set predicts alone, by guilt by association."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from scoring.built.release import Release
from scoring.core.arrays import Floats, Ints
from scoring.core.sets import EvaluationSet
from scoring.documents.document import Document
from scoring.documents.figures import COLOURS, short
from scoring.leaderboard.standings import summarize
from scoring.leaderboard.tables import STATISTIC_COLUMNS
from scoring.measures.per_term.results import TermResults, measure
from scoring.methods.guilt import sums_and_coverage
from scoring.report import charts
from scoring.report.entries import MeasuredEntries, by_term, restricted

CAPTION = (
    "(a) {judged} P20R of every scorable term, for the entries and, below the line, for guilt by association on one "
    "data set at a time. Terms are grouped by category and sorted by the entries' mean. Grey marks a term that an "
    "entry left out, or that has no positive among the genes that a data set covers. (b) The share of all genes with "
    "an annotated neighbour in each data set. A data set is judged on those genes alone, so read (a) together with "
    "(b): few genes make for an easier test."
)


class DataValue(NamedTuple):
    covered_genes: int
    truth: EvaluationSet
    """The judged genes among those."""
    results: TermResults


def value_of(release: Release, judged: EvaluationSet, data: str) -> DataValue:
    sums, covered = sums_and_coverage(release, data, judged.genes)
    truth = restricted(judged, judged.genes[covered[judged.genes]])
    return DataValue(int(covered.sum()), truth, measure(sums, np.ones(sums.shape[1], bool), truth))


def write_data_value(document: Document, measured: MeasuredEntries, values: Mapping[str, DataValue]) -> None:
    document.section("The value of each data set")
    release = measured.release
    terms = measured.judged.scorable_terms(len(release.terms))
    if not values:
        document.note("This challenge has no data sets.")
        return
    entries = np.array([measured.values(name, "p20r") for name in measured.names])
    category_of = np.array([measured.categories.index(name) for name in release.term_categories])
    terms = terms[np.lexsort((-entries.mean(axis=0)[terms], category_of[terms]))]
    attempted = list(map(measured.attempted, measured.names))
    alone = [by_term(value.truth, value.results, "p20r") for value in values.values()]
    heat = np.vstack([np.where(attempted, entries, np.nan), *alone])[:, terms]
    _draw(document, measured, values, heat, np.bincount(category_of[terms], minlength=len(measured.categories)))

    header = [
        "data",
        "kind",
        "covered_genes",
        "coverage",
        f"covered_{measured.judged_column}_genes",
        "category",
        "terms",
    ]
    rows = (
        [
            *(name, release.data_kinds[name], value.covered_genes, value.covered_genes / len(release.genes)),
            *(len(value.truth.genes), row.category, row.terms, *map(row.statistics.get, STATISTIC_COLUMNS)),
        ]
        for name, value in values.items()
        for row in summarize(release, value.truth, {name: value.results})
    )
    document.table("data-sets", "Coverage and measures of each data set", header + STATISTIC_COLUMNS, rows)
    sources = [*(("entry", name) for name in measured.names), *(("data set", name) for name in values)]
    cells = (
        (*source, release.terms.names[term], release.term_categories[term], value)
        for source, row in zip(sources, heat.tolist(), strict=True)
        for term, value in zip(terms.tolist(), row, strict=True)
    )
    document.table("data-sets-terms", "The heat map's values", ("kind", "source", "term", "category", "p20r"), cells)


def _draw(
    document: Document, measured: MeasuredEntries, values: Mapping[str, DataValue], heat: Floats, sizes: Ints
) -> None:
    caption, height = CAPTION.format(judged=measured.judged_heading), 1.7 + 0.18 * len(heat)
    with document.figure("data-sets", "Entries beside single data sets", caption, height) as figure:
        axes, bars = figure.subplots(1, 2, sharey=True, width_ratios=(6, 1))
        image = charts.heat_map(axes, heat, cmap=charts.HEAT, vmin=0, vmax=1)
        edges = np.cumsum(sizes) - 0.5
        axes.vlines(edges[:-1], -0.5, len(heat) - 0.5, color="white", linewidth=0.8)
        axes.axhline(len(measured.names) - 0.5, color="white", linewidth=2.5)
        # A narrow category's label would run into its neighbour's.
        centres, shown = edges - sizes / 2, list[int]()
        for at in np.flatnonzero(sizes).tolist():
            if not shown or centres[at] - centres[shown[-1]] > heat.shape[1] / 60:
                shown.append(at)
        axes.set_xticks(centres[shown], [measured.categories[at] for at in shown], rotation=90, fontsize=6)
        axes.set_yticks(range(len(heat)), list(map(short, [*measured.names, *values])))
        shares = [100 * value.covered_genes / len(measured.release.genes) for value in values.values()]
        bars.barh(range(len(measured.names), len(heat)), shares, color=COLOURS[0])
        bars.set(xlim=(0, 100), ylim=(len(heat) - 0.5, -0.5))
        bars.tick_params(axis="y", length=0)
        charts.label(axes, "a  P20R of each term")
        charts.label(bars, "b  Coverage", "Genes (%)")
        figure.colorbar(image, ax=axes, location="bottom", shrink=0.35, aspect=25, label="P20R")
