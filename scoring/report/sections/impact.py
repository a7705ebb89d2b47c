"""How many new predictions are precise enough to follow up, and which few to check against the literature."""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.core.arrays import Ints
from scoring.documents.document import Document
from scoring.documents.figures import COLOURS, short
from scoring.report import charts
from scoring.report.entries import MeasuredEntries
from scoring.report.novelty import NOVELTIES, PriorAnnotations
from scoring.report.predictions import LEAST_PRECISION_PERCENT, LEAST_TRUE_POSITIVES, Candidate, TermPredictions

TERMS_DRAWN = 15
RULE = (
    f"a precision of at least {LEAST_PRECISION_PERCENT}% with at least {LEAST_TRUE_POSITIVES} {{judged}} true positives"
)
CAPTION = (
    f"A term's threshold is its lowest score that gives {RULE}. Each bar shows the genes already annotated, then the "
    "unannotated genes that reach the threshold. A re-prediction is implied by IEA evidence, a refinement is for a "
    "gene annotated to a more general term, and the rest are highly novel. Of each branch, up to "
    f"{TERMS_DRAWN} terms with the most new predictions are drawn; the tables have all."
)
COUNTS = ("annotated", *NOVELTIES)
COUNT_COLUMNS = [name.replace("-", "_").replace(" ", "_") for name in COUNTS]


def write_impact(
    document: Document, measured: MeasuredEntries, known: PriorAnnotations, predictions: Sequence[TermPredictions]
) -> None:
    document.section("Impact")
    release, ids = measured.release, measured.built.gene_ids
    rule, column = RULE.format(judged=measured.judged.name), measured.judged_column
    thresholds = {term: own.threshold for term, own in enumerate(predictions) if own.threshold}
    counts = {
        term: np.append(len(known.genes_of(term)), np.bincount(own.novelty[: own.confident], minlength=len(NOVELTIES)))
        for term, own in enumerate(predictions)
        if own.threshold
    }
    branches: dict[str, list[int]] = {}
    for term in sorted(counts, key=lambda term: -predictions[term].confident):
        branches.setdefault(release.term_categories[term].branch, []).append(term)
    branches = dict(sorted(branches.items()))
    if counts:
        total = sum(own.confident for own in predictions)
        document.note(f"Terms that reach {rule}: {len(counts):,}. New predictions for them: {total:,}.")
        _draw(document, measured, {name: terms[:TERMS_DRAWN] for name, terms in branches.items()}, counts)
    else:
        document.note(f"No term reaches {rule}.")

    def about(term: int) -> tuple[str, str, str]:
        return release.terms.names[term], release.term_names[term], release.term_categories[term]

    totals = ((name, len(own), *np.sum([counts[term] for term in own], axis=0)) for name, own in branches.items())
    document.table("impact-branches", "Predictions by branch", ("branch", "terms", *COUNT_COLUMNS), totals)
    document.table(
        "impact",
        "Each term's threshold and predictions",
        ("term", "name", "category", "threshold", f"{column}_true", f"{column}_called", *COUNT_COLUMNS),
        ((*about(term), *thresholds[term], *counts[term]) for terms in branches.values() for term in terms),
    )
    document.table(
        "predictions",
        "The new predictions, with real gene ids",
        ("gene", "symbol", "term", "name", "category", "score", "calibrated_score", "novelty", "estimated_precision"),
        (
            (ids[gene], known.symbols[gene], *about(term), score, calibrated, NOVELTIES[novelty], true / called)
            for term, own in enumerate(predictions)
            for gene, score, calibrated, novelty, true, called in own.rows(own.confident)
        ),
    )


def write_shortlist(
    document: Document, measured: MeasuredEntries, known: PriorAnnotations, picked: Mapping[str, list[Candidate]]
) -> None:
    document.section("Predictions to curate")
    document.note(
        "The three highly novel predictions with the highest calibrated scores in each category, with no gene or term "
        "twice in a category. Checking them against the literature estimates the precision of the boldest predictions."
    )
    release, ids = measured.release, measured.built.gene_ids
    rows = (
        (category, ids[gene], known.symbols[gene], release.terms.names[term], release.term_names[term], calibrated)
        for category, own in picked.items()
        for calibrated, term, gene in own
    )
    header = ("category", "gene", "symbol", "term", "name", "calibrated_score")
    document.table("shortlist", "The top highly novel predictions", header, rows)


def _draw(
    document: Document, measured: MeasuredEntries, branches: dict[str, list[int]], counts: dict[int, Ints]
) -> None:
    release, sizes = measured.release, [len(terms) + 1 for terms in branches.values()]
    height = 0.7 + 0.4 * len(sizes) + 0.135 * sum(sizes)
    caption = CAPTION.format(judged=measured.judged.name)
    with document.figure("impact", "Known and newly predicted genes", caption, height) as figure:
        panels = figure.subplots(len(sizes), squeeze=False, sharex=True, height_ratios=sizes)[:, 0]
        for axes, (branch, terms) in zip(panels, branches.items(), strict=True):
            widths = np.array([counts[term] for term in terms]).T
            colours = ("#bbbbbb", COLOURS[5], COLOURS[0], COLOURS[1])
            bars = [
                axes.barh(range(len(terms)), width, left=end - width, color=colour)
                for width, end, colour in zip(widths, widths.cumsum(axis=0), colours, strict=True)
            ]
            labels = [short(release.term_names[term] or release.terms.names[term], 52) for term in terms]
            axes.set_yticks(range(len(terms)), labels, fontsize=6.5)
            axes.set_ylim(len(terms), -1)
            charts.label(axes, branch, "Genes" if axes is panels[-1] else "")
        figure.legend(bars, COUNTS, loc="outside upper center", ncols=len(COUNTS))
