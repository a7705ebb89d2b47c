"""Draw precision against recall, and misinformation against remaining uncertainty."""

import re
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes

from scoring.cafa.evaluate import NamespaceCurves
from scoring.documents.figures import COLOURS, drawing, short
from scoring.measures.per_gene.sweep import WEIGHTED, Norm, best_row

# Past this, the rest are drawn in grey and left out of the legend.
MOST_NAMED = 12
DASHES = ("-", "--")


class CurvePlot(NamedTuple):
    best: str
    x: str
    y: str
    x_label: str
    y_label: str


PLOTS = {
    "f": CurvePlot("Fmax", "rc", "pr", "Recall", "Precision"),
    "f_w": CurvePlot("weighted Fmax", "rc_w", "pr_w", "Weighted recall", "Weighted precision"),
    "s": CurvePlot("Smin", "ru", "mi", "Remaining uncertainty (terms)", "Misinformation (terms)"),
    "s_w": CurvePlot("Smin", "ru_w", "mi_w", "Remaining uncertainty (bits)", "Misinformation (bits)"),
}


def draw_curves(folder: Path, results: list[NamespaceCurves], norm: Norm) -> None:
    """One figure for each measure and namespace. A file has the same look in all of them."""
    names = list(dict.fromkeys(result.filename for result in results))
    for namespace in dict.fromkeys(result.namespace for result in results):
        own = [result for result in results if result.namespace == namespace]
        for measure in PLOTS.keys() & own[0].curves.keys():
            stem = folder / "fig_{}_{}".format(measure, re.sub(r"[^\w.-]", "_", namespace)[:100])
            with drawing(stem, 6.4, 3.8, ("png", "svg", "pdf")) as figure:
                axes = figure.subplots()
                axes.set_title(namespace.replace("_", " "))
                _draw(axes, measure, own, names, norm)


def _draw(axes: Axes, measure: str, results: list[NamespaceCurves], names: list[str], norm: Norm) -> None:
    plot, is_s = PLOTS[measure], measure.startswith("s")
    best = [(result, row) for result in results if (row := best_row(result.curves, measure, norm)) is not None]
    best.sort(key=lambda pair: pair[0].curves[measure][pair[1]], reverse=not is_s)
    lines, labels = [], []
    for place, ((name, _, curves), row) in enumerate(best):
        reached = curves["n" + WEIGHTED * measure.endswith(WEIGHTED)] > 0
        dashes, colour = divmod(names.index(name) if len(names) <= MOST_NAMED else place, 7)
        x, y = curves[plot.x], curves[plot.y]
        if place >= MOST_NAMED:
            axes.plot(x[reached], y[reached], color="#cccccc", linewidth=0.6, zorder=1)
            continue
        lines += axes.plot(x[reached], y[reached], DASHES[dashes], color=COLOURS[colour], linewidth=1.2)
        labels.append(f"{short(name)}  {curves[measure][row]:.3f}")
        axes.plot(x[row], y[row], "o", color=COLOURS[colour], markeredgecolor="white", clip_on=False, zorder=3)
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label, xlim=(0, None if is_s else 1), ylim=(0, None if is_s else 1.01))
    if is_s and best:
        # Low thresholds predict nearly everything, and would squash the part that matters.
        worst = max(result.curves[measure][row] for result, row in best[:MOST_NAMED])
        axes.set_ylim(0, min(axes.get_ylim()[1], 3 * worst or 1))
    axes.legend(lines, labels, title=f"{plot.best} (●)", loc="upper left", bbox_to_anchor=(1.02, 1), alignment="left")
