"""The figure of `Results.plot`."""

from io import BytesIO

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from scoring.documents.figures import STYLE
from scoring.measures.names import MEASURES, statistic_of


class NotebookFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has started, and pyplot keeps every figure that it makes."""

    def _repr_png_(self) -> bytes:
        picture = BytesIO()
        self.savefig(picture, format="png", dpi=120)
        return picture.getvalue()


def plot_means(rows: pd.DataFrame, measure: str, title: str) -> Figure:
    """`rows` are those of one set in categories.tsv."""
    categories, entries = rows["category"].unique(), rows.groupby("submission", sort=False)
    with matplotlib.rc_context(STYLE):
        figure = NotebookFigure((6, 1 + len(categories) * (0.15 + 0.06 * len(entries))), layout="constrained")
        axes, dots = figure.subplots(), []
        for number, (_, own) in enumerate(entries):
            heights = np.arange(len(categories)) + 0.7 * ((number + 0.5) / len(entries) - 0.5)
            dots += axes.plot(own[statistic_of(measure)], heights, "o", markersize=4)
            if measure == "auc":
                axes.hlines(heights, own["mean_auc_low"], own["mean_auc_high"], dots[-1].get_color(), linewidth=1)
        axes.set_yticks(range(len(categories)), categories)
        axes.set(title=title, xlabel=f"{MEASURES[measure]}, mean over terms", ylim=(len(categories) - 0.5, -0.5))
        figure.legend(dots, rows["submission"].unique(), loc="outside right upper")
    return figure
