"""What performance depends on, and which entries perform alike."""

from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.stats import pearsonr, spearmanr

from scoring.core.arrays import Floats
from scoring.core.categories import Category
from scoring.documents.document import Document
from scoring.documents.figures import COLOURS, short
from scoring.report import charts
from scoring.report.anova import RESIDUAL, Effect, anova
from scoring.report.entries import MeasuredEntries

VARIANCE_CAPTION = (
    "Left: the share of the variance in {judged} performance, over all terms and entries, that each factor and each "
    "pair of factors explains (type II sums of squares); the rest lies mostly between the terms of one category. "
    "Middle and right: the same values by branch and by size bin. A box spans the quartiles, its line is the median, "
    "its dot the mean, and its whiskers end at the 5th and 95th percentiles. Partial entries are left out of their "
    "categories. Terms share genes, so the P values in the table are too small: go by the shares."
)
SIMILARITY_CAPTION = (
    "Pearson's r between two entries' {judged} P20R, over the terms that both attempt; grey where it is undefined. "
    "The tree joins entries by average linkage on 1 − r: those that join near the heat map do well on the same terms."
)
LEAST_SHARED_TERMS = 3


def write_variance(document: Document, measured: MeasuredEntries) -> None:
    document.section("Analysis of variance")
    judged = measured.judged.name
    values = {key: np.array([measured.values(name, key) for name in measured.names]) for key in ("auc", "p20r")}
    counted = np.array([measured.counted_terms(name) for name in measured.names]) & ~np.isnan(values["auc"])
    # Such an entry, the labels-only control for one, would pass its lack of any skill off as the main effect.
    blind = [at for at, own in enumerate(values["auc"]) if (own[~np.isnan(own)] == 0.5).all()]
    if blind:
        names = ", ".join(measured.names[at] for at in blind)
        document.note(f"Left out, because their {judged} AUC is 0.5 on every term: {names}.")
        counted[blind] = False
    entries, terms = np.nonzero(counted)
    branches, bins = np.array([(one.branch, one.sizes) for one in measured.release.term_categories])[terms].T
    factors = {"branch": branches, "size bin": bins, "entry": entries}
    effects = {key: anova(own[counted], factors) for key, own in values.items()}
    if not any(effects.values()):
        document.note(f"There are too few distinct {judged} results to analyse.")
        return
    groups = {"branch": sorted(set(branches)), "size bin": sorted(set(bins), key=lambda sizes: Category(sizes).order)}
    caption, spreads = VARIANCE_CAPTION.format(judged=judged), []
    with document.figure("variance", "What performance depends on", caption, 4.4) as figure:
        for key, (shares, *boxes) in zip(values, figure.subplots(2, 3), strict=True):
            shown = [effect for effect in effects[key] if effect.factor != RESIDUAL]
            bars = shares.barh([one.factor for one in shown], [100 * one.share_of_variance for one in shown])
            shares.bar_label(bars, fmt="%.1f", padding=2, fontsize=7)
            shares.invert_yaxis()
            shares.margins(x=0.2)
            charts.label(shares, f"Variance of {key.upper()}", "Explained (%)")
            for axes, (factor, levels) in zip(boxes, groups.items(), strict=True):
                samples = [values[key][counted][factors[factor] == level] for level in levels]
                marks = [np.percentile(sample, (5, 25, 50, 75, 95)) for sample in samples]
                axes.bxp(
                    [dict(zip(("whislo", "q1", "med", "q3", "whishi"), one, strict=True)) for one in marks],
                    showfliers=False,
                    widths=0.6,
                    medianprops={"color": COLOURS[1]},
                )
                axes.plot(range(1, len(levels) + 1), [sample.mean() for sample in samples], "o", markersize=3)
                axes.set_xticks(range(1, len(levels) + 1), [short(one, 10) for one in levels], fontsize=7)
                charts.label(axes, f"{key.upper()} by {factor}", y=key.upper())
                spreads += [
                    (key, factor, str(level), len(sample), sample.mean(), *own)
                    for level, sample, own in zip(levels, samples, marks, strict=True)
                ]
    rows = ((key, *effect) for key, own in effects.items() for effect in own)
    document.table("variance", "Analysis of variance", ("measure", *Effect._fields), rows)
    header = ("measure", "factor", "level", "values", "mean", "p5", "p25", "median", "p75", "p95")
    document.table("variance-levels", "Performance by branch and size bin", header, spreads)


def write_similarity(document: Document, measured: MeasuredEntries) -> None:
    document.section("Similarity of entries")
    names = measured.names
    if len(names) < 2:
        document.note("It takes two entries to compare them.")
        return
    p20r = [np.where(measured.attempted(name), measured.values(name, "p20r"), np.nan) for name in names]
    pairs = list(combinations(range(len(names)), 2))
    found = [correlations(p20r[first], p20r[second]) for first, second in pairs]
    pearson, matrix = np.array([r for _, r, _ in found]), np.eye(len(names))
    matrix[np.triu_indices(len(names), 1)] = matrix.T[np.triu_indices(len(names), 1)] = pearson
    tree = dendrogram(linkage(1 - np.nan_to_num(pearson), "average"), no_plot=True)
    order, height = np.array(tree["leaves"], np.int64), min(2.4 + 0.25 * len(names), 7)
    caption = SIMILARITY_CAPTION.format(judged=measured.judged.name)
    with document.figure("similarity", "Entries that succeed on the same terms", caption, height) as figure:
        axes, branches = figure.subplots(1, 2, sharey=True, width_ratios=(3, 1))
        ordered, labels = matrix[np.ix_(order, order)], [short(names[at]) for at in order]
        image = axes.imshow(ordered, cmap=charts.HEAT, vmin=min(0, np.nanmin(matrix)), vmax=1, aspect="auto")
        if len(names) <= 15:
            for (row, column), r in np.ndenumerate(ordered):
                text, colour = "" if np.isnan(r) else f"{r:.2f}", "black" if r > 0.6 else "white"
                axes.text(column, row, text, ha="center", va="center", fontsize=6.5, color=colour)
        axes.set_xticks(range(len(names)), labels, rotation=40, ha="right")
        axes.set_yticks(range(len(names)), labels)
        for places, distances in zip(tree["icoord"], tree["dcoord"], strict=True):
            # SciPy puts the leaves at 5, 15, 25 and so on.
            branches.plot(distances, (np.array(places) - 5) / 10, color="black", linewidth=0.8)
        branches.set(xlabel="1 − r", xlim=(0, None))
        branches.spines["left"].set_visible(False)
        branches.tick_params(axis="y", length=0)
        figure.colorbar(image, ax=branches, label="Pearson's r", aspect=30)
    rows = ((names[first], names[second], *own) for (first, second), own in zip(pairs, found, strict=True))
    document.table("similarity", "Correlations of P20R", ("first", "second", "terms", "pearson", "spearman"), rows)


def correlations(first: Floats, second: Floats) -> tuple[int, float, float]:
    """The number of terms that both have, Pearson's r and Spearman's rho."""
    both = np.array([first, second])[:, ~np.isnan(first + second)]
    if both.shape[1] < LEAST_SHARED_TERMS or not np.ptp(both, axis=1).all():
        return both.shape[1], np.nan, np.nan
    return both.shape[1], float(pearsonr(*both).statistic), float(spearmanr(*both).statistic)
