"""The unified predictions: which entry gives each category, and how precise they are."""

import numpy as np

from scoring.core.arrays import Floats
from scoring.core.sets import SetKind
from scoring.documents.document import Document
from scoring.measures.names import ALL_TERMS, RECALL_PERCENTS
from scoring.report import charts
from scoring.report.entries import HALVINGS, MeasuredEntries, mean_of

RECALLS = {f"p{percent:02}r": f"{percent}% recall" for percent in RECALL_PERCENTS}
ESTIMATES = ("All {judged} genes", "Half, chosen on the same half", "Half, chosen on the other (cross-fitted)")
PRECISION_CAPTION = (
    "The share of terms whose precision is at least the value on the horizontal axis, at five recalls. Curves "
    "coincide where most terms have few positives. The entries were chosen on the {judged} genes, which therefore "
    "flatter them; no other set had a part in the choice."
)
CHOICE_CAPTION = (
    f"The {{judged}} genes are halved at random {HALVINGS} times. The cross-fitted estimate chooses each category's "
    "entry on one half and scores it on the other. Its gap to the entry chosen on the same half is the optimism that "
    "choosing brings. Compare those two: P20R depends on the number of genes, so a half differs from the whole even "
    "with one entry."
)


def write_unified(document: Document, measured: MeasuredEntries) -> None:
    document.section("Unified predictions")
    release, masks, judged = measured.release, measured.release.category_masks, measured.judged.name
    sets = [name for name, truth in measured.built.sets.items() if truth.kind != SetKind.TRAINING]
    precisions = {(name, key): _unified(measured, key, name) for name in sets for key in RECALLS}
    p20r, (same, crossed) = precisions[judged, "p20r"], cross_fit(measured)
    estimates = {
        name: [
            mean_of(p20r[mask]),
            *(mean_of(np.array([mean_of(row[mask]) for row in one])) for one in (same, crossed)),
        ]
        for name, mask in masks.items()
    }
    whole, on_same, on_other = estimates[ALL_TERMS]
    text = (
        f"Each category takes the scores of the entry with the best mean {judged} P20R there, calibrated so that each "
        f"term's scores sum to its known positives. Their mean {judged} P20R is {whole:.3f}."
    )
    if not np.isnan(on_other):
        text += f" On halves of those genes it is {on_same:.3f} as chosen, and {on_other:.3f} cross-fitted."
    document.note(text)

    shares = {place: charts.share_reaching(values) for place, values in precisions.items()}
    caption = PRECISION_CAPTION.format(judged=judged)
    with document.figure("unified", "Precision of the unified predictions", caption, 3) as figure:
        for name, axes in zip(sets, figure.subplots(1, len(sets), sharey=True, squeeze=False)[0], strict=True):
            for place, key in enumerate(RECALLS):
                axes.plot(charts.PRECISIONS, shares[name, key], linewidth=1, **charts.look(place))
            charts.label(axes, name, "Precision", "Share of terms" if name == sets[0] else "")
        figure.legend(axes.lines, RECALLS.values(), loc="outside upper center", ncols=len(RECALLS))
    reaching = (
        (name, precision, *(shares[name, key][at] for key in RECALLS))
        for name in sets
        for at, precision in enumerate(charts.PRECISIONS)
    )
    document.table("unified", "Share of terms that reach each precision", ("set", "at_least", *RECALLS), reaching)
    terms = (
        (name, term, release.term_names[at], category, measured.chosen[category], *own)
        for name in sets
        for at, (term, category) in enumerate(zip(release.terms.names, release.term_categories, strict=True))
        if not np.isnan(own := [precisions[name, key][at] for key in RECALLS]).all()
    )
    header = ("set", "term", "name", "category", "entry", *RECALLS)
    document.table("unified-terms", "Precision of each term at each recall", header, terms)

    caption, labels = CHOICE_CAPTION.format(judged=judged), [label.format(judged=judged) for label in ESTIMATES]
    with document.figure("cross-fitting", "The optimism of choosing the best entry", caption, 2.8) as figure:
        axes = figure.subplots()
        values = dict(zip(labels, np.array(list(estimates.values())).T, strict=True))
        charts.category_dots(axes, list(masks), labels, values)
        axes.set_ylabel("Mean P20R")
        figure.legend(axes.lines, labels, loc="outside upper center", ncols=len(labels))
    document.table(
        "cross-fitting",
        "Each category's entry, and its mean P20R",
        ("category", "entry", measured.judged_column, "same_half", "cross_fitted", "optimism"),
        ((name, measured.chosen.get(name, ""), *own, own[1] - own[2]) for name, own in estimates.items()),
    )


def cross_fit(measured: MeasuredEntries) -> tuple[Floats, Floats]:
    """Halves × terms: the P20R of the entries chosen on that half, and of those chosen on its complement."""
    same, crossed = np.full((2, 2 * HALVINGS, len(measured.release.terms)), np.nan)
    for half in range(2 * HALVINGS):
        p20r = {name: latest.halves[half] for name, latest in measured.latest.items()}
        for category in measured.categories:
            halves = measured.latest[measured.best(p20r, category)].halves
            mask = measured.release.category_masks[category]
            same[half, mask], crossed[half ^ 1, mask] = halves[half][mask], halves[half ^ 1][mask]
    return same, crossed


def _unified(measured: MeasuredEntries, measure: str, set_name: str) -> Floats:
    """Calibration keeps a term's order, so the measures are those of the chosen entries."""
    values = np.empty(len(measured.release.terms))
    for category, name in measured.chosen.items():
        mask = measured.release.category_masks[category]
        values[mask] = measured.values(name, measure, set_name)[mask]
    return values
