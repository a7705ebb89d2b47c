"""Panels that several figures share. An entrant has one colour and marker throughout a report."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from scoring.core.arrays import Floats
from scoring.documents.figures import COLOURS, short

MARKERS = "os^DvPX"
PRECISIONS = np.arange(0, 101, 5) / 100
HEAT = colormaps["viridis"].with_extremes(bad="#dddddd")
SIGNED = colormaps["RdBu_r"].with_extremes(bad="#bbbbbb")
LEGEND_COLUMNS = 4


def look(place: int) -> dict[str, Any]:
    return {"color": COLOURS[place % len(COLOURS)], "marker": MARKERS[place % len(MARKERS)], "markersize": 3.5}


def legend_height(names: Sequence[str]) -> float:
    return 0.17 * -(-len(names) // LEGEND_COLUMNS)


def add_legend(figure: Figure, names: Sequence[str], shown: Iterable[str] | None = None) -> None:
    listed = names if shown is None else list(shown)
    handles = [Line2D([], [], linewidth=1, **look(names.index(name))) for name in listed]
    figure.legend(handles, list(map(short, listed)), loc="outside upper center", ncols=LEGEND_COLUMNS)


def label(axes: Any, title: str, x: str = "", y: str = "") -> None:
    # A given height spares Matplotlib the search for one, which is much of the time that a layout takes.
    axes.set_title(title, loc="left", fontsize=8, fontweight="bold", y=1)
    axes.set(xlabel=x, ylabel=y)


def category_axis(axes: Any, categories: Sequence[str]) -> None:
    axes.set_xticks(range(len(categories)), [short(name, 20).replace(" ", "\n") for name in categories], fontsize=7)
    axes.set_xlim(-0.5, len(categories) - 0.5)
    axes.tick_params(axis="x", length=0)
    for at in range(0, len(categories), 2):
        axes.axvspan(at - 0.5, at + 0.5, color="#f2f2f2", linewidth=0, zorder=0)


def dodged(place: int, among: int, categories: int) -> Floats:
    places: Floats = np.arange(categories, dtype=np.float64) + 0.8 * ((place + 0.5) / among - 0.5)
    return places


def category_dots(axes: Any, categories: Sequence[str], names: Sequence[str], values: Mapping[str, Any]) -> None:
    category_axis(axes, categories)
    for place, (name, own) in enumerate(values.items()):
        axes.plot(dodged(place, len(values), len(categories)), own, linestyle="", **look(names.index(name)))


def add_diagonal(axes: Any) -> None:
    """Give both axes one range, and draw where their values are equal."""
    limits = (*axes.get_xlim(), *axes.get_ylim())
    ends = (min(limits), max(limits))
    axes.plot(ends, ends, color="grey", linewidth=0.6)
    axes.set(xlim=ends, ylim=ends)


def heat_map(axes: Any, values: Floats, **colours: Any) -> Any:
    """Some PDF viewers smooth an image, so each cell is drawn as several pixels to keep its edges."""
    rows, columns = values.shape
    pixels = values.repeat(max(400 // rows, 1), axis=0).repeat(max(800 // columns, 1), axis=1)
    extent = (-0.5, columns - 0.5, rows - 0.5, -0.5)
    return axes.imshow(pixels, aspect="auto", interpolation="none", extent=extent, **colours)


def share_reaching(precisions: Floats) -> Floats:
    """The share of the scorable terms that reach each of PRECISIONS."""
    present = precisions[~np.isnan(precisions)]
    if not len(present):
        return np.full(len(PRECISIONS), np.nan)
    # The margin keeps a precision of exactly 0.3 from missing 0.3 by a rounding error.
    shares: Floats = (present[:, None] >= PRECISIONS - 1e-12).mean(axis=0)
    return shares
