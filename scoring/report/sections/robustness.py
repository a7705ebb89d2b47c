"""How much results vary with the genes that are scored, and how much training genes flatter them."""

import numpy as np

from scoring.core.arrays import Floats
from scoring.core.sets import SetKind
from scoring.documents.document import Document
from scoring.report import charts
from scoring.report.entries import SUBSETS, MeasuredEntries, by_term, mean_of

MEASURES = ("auc", "p20r")
STABILITY_CAPTION = (
    f"The training genes are dealt at random into {SUBSETS} subsets, and each category's mean is taken on each. The "
    "marks are the standard deviations of those means. Two entries that differ by less than this are hard to tell "
    "apart. An entry that repeats the released labels looks stable here, whatever it does on new genes."
)
OVERFITTING_CAPTION = (
    "Each mark is one entry in one category, over the terms that both sets can score. The further a mark lies above "
    "the diagonal, the more the training genes flatter the entry. AUC is the fairer guide: P20R also depends on the "
    "number of genes and positives, which differs between the two sets."
)


def write_robustness(document: Document, measured: MeasuredEntries) -> None:
    document.section("Stability and overfitting")
    _write_stability(document, measured)
    _write_overfitting(document, measured)


def _category_means(measured: MeasuredEntries, name: str, values: Floats) -> list[float]:
    masks, latest = measured.release.category_masks, measured.latest[name]
    return [np.nan if latest.is_partial(one) else mean_of(values[masks[one]]) for one in measured.categories]


def _write_stability(document: Document, measured: MeasuredEntries) -> None:
    names, categories = measured.names, measured.categories
    means = {
        (name, key): np.array(
            [
                _category_means(measured, name, by_term(subset, results, key))
                for subset, results in zip(measured.subsets, measured.latest[name].subsets, strict=True)
            ]
        ).T
        for name in names
        for key in MEASURES
    }
    deviations = {place: np.array(list(map(_deviation, own))) for place, own in means.items()}
    caption = STABILITY_CAPTION
    for key in MEASURES:
        everyone = np.concatenate([deviations[name, key] for name in names])
        if not np.isnan(everyone).all():
            caption += f" The median for {key.upper()} is {np.nanmedian(everyone):.3f}."
    with document.figure("stability", "Stability", caption, 4 + charts.legend_height(names)) as figure:
        for key, axes in zip(MEASURES, figure.subplots(2), strict=True):
            charts.category_dots(axes, categories, names, {name: deviations[name, key] for name in names})
            charts.label(axes, f"Mean {key.upper()}", y="Standard deviation")
        charts.add_legend(figure, names)
    header = ("submission", "measure", "category", "sd", *(f"subset_{at + 1}" for at in range(SUBSETS)))
    rows = (
        (*place, category, deviation, *own)
        for place in means
        for category, deviation, own in zip(categories, deviations[place], means[place], strict=True)
    )
    document.table("stability", "Means on each subset of the training genes", header, rows)


def _deviation(values: Floats) -> float:
    return float(np.nanstd(values, ddof=1)) if (~np.isnan(values)).sum() > 1 else np.nan


def _write_overfitting(document: Document, measured: MeasuredEntries) -> None:
    names, means = measured.names, {}
    for name in names:
        for key in MEASURES:
            both = np.array([measured.values(name, key, truth) for truth in (measured.judged.name, SetKind.TRAINING)])
            both[:, np.isnan(both).any(axis=0)] = np.nan
            means[name, key] = [_category_means(measured, name, values) for values in both]
    with document.figure(
        "overfitting", "Overfitting", OVERFITTING_CAPTION, 3.2 + charts.legend_height(names)
    ) as figure:
        for key, axes in zip(MEASURES, figure.subplots(1, 2), strict=True):
            for place, name in enumerate(names):
                axes.plot(*means[name, key], linestyle="", **charts.look(place))
            charts.add_diagonal(axes)
            charts.label(axes, f"Mean {key.upper()}", f"{measured.judged_heading} genes", "Training genes")
        charts.add_legend(figure, names)
    rows = (
        (*place, category, training, judged, training / judged if judged else None)
        for place, own in means.items()
        for category, judged, training in zip(measured.categories, *own, strict=True)
    )
    header = ("submission", "measure", "category", "training", measured.judged_column, "ratio")
    document.table("overfitting", f"Training against {measured.judged.name} means", header, rows)
