"""Draw what the assays measured."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
lazy from matplotlib.collections import LineCollection
lazy from matplotlib.lines import Line2D

from scoring.core.arrays import Floats
from scoring.documents.figures import COLOURS, drawing, short
from scoring.studies.assays.wells import GLUCOSE, GLYCEROL, Wells
from scoring.studies.sheet import WILD_TYPE

MOST_STRAINS, STRAINS_PER_COLUMN = 300, 50
MOST_PANELS, PANELS_PER_ROW = 240, 6


def draw_petite(relative: Mapping[str, Floats], confirmed: Collection[str], least_effect: float, stem: Path) -> None:
    """Every replicate of each strain. With very many, those furthest from the wild type."""
    furthest = sorted(relative, key=lambda name: (name != WILD_TYPE, -abs(relative[name].mean() - 1)))[:MOST_STRAINS]
    names = sorted(furthest, key=lambda name: -relative[name].mean())
    columns = -(-len(names) // STRAINS_PER_COLUMN)
    height = -(-len(names) // columns)
    with drawing(stem, 2.5 + 2.8 * columns, 1 + 0.14 * height) as figure:
        for column, axes in enumerate(figure.subplots(1, columns, sharex=True, squeeze=False)[0]):
            own = names[column * height : (column + 1) * height]
            axes.axvspan(100 - 100 * least_effect, 100 + 100 * least_effect, color="#EEEEEE", label="Within 20%")
            for label, colour, mark in (("Confirmed", COLOURS[1], "D"), ("Not confirmed", "#777777", "o")):
                chosen = [(at, name) for at, name in enumerate(own) if (name in confirmed) == (mark == "D")]
                x, y = np.reshape([(100 * value, at) for at, name in chosen for value in relative[name]], (-1, 2)).T
                axes.plot(x, y, mark, color=colour, markersize=2.5, alpha=0.7, label=label)
            axes.plot([100 * relative[name].mean() for name in own], range(len(own)), "k|", label="Mean")
            axes.set_yticks(range(len(own)), [short(name, 20) for name in own], fontsize=7)
            axes.set(ylim=(height, -1), xlabel="Petite frequency (% of wild type)")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)


def draw_growth(wells: Wells, verdicts: Mapping[str, str], stem: Path) -> None:
    """Each mutant's curves over the wild type of its plates, in the order of `verdicts`.

    The panels share one pair of axes, since hundreds of Matplotlib axes take a minute to lay out.
    """
    genes = list(verdicts)[:MOST_PANELS]
    rows, top = -(-len(genes) // PANELS_PER_ROW), float(np.nanmax(wells.densities))
    elapsed = wells.hours - wells.hours[:, :1]
    span = float(np.nanmax(elapsed))
    curves = np.stack([0.88 * elapsed / span, 0.68 * wells.densities / top], axis=2)
    with drawing(stem, 7.5, 0.7 + 1.05 * rows) as figure:
        axes = figure.subplots()
        for at, gene in enumerate(genes):
            x, y = at % PANELS_PER_ROW, rows - 1 - at // PANELS_PER_ROW
            for medium, colour in ((GLUCOSE, COLOURS[0]), (GLYCEROL, COLOURS[1])):
                own = (wells.strains == gene) & (wells.media == medium)
                axes.add_collection(LineCollection(list(curves[own] + (x, y)), colors=colour, linewidths=0.5))
                if own.any():
                    wild = curves[
                        (wells.strains == WILD_TYPE)
                        & (wells.media == medium)
                        & np.isin(wells.plates, wells.plates[own])
                    ]
                    middle = wild[np.argsort(np.nanmean(wild[:, :, 1], axis=1))[len(wild) // 2]]
                    axes.plot(
                        *(middle + np.array((x, y))).T,
                        color="black",
                        linewidth=0.6,
                        linestyle=":" if medium == GLUCOSE else "--",
                    )
            axes.plot([x, x, x + 0.88], [y + 0.68, y, y], color="#777777", linewidth=0.5)
            axes.text(x, y + 0.71, f"{short(gene, 18)}\n{verdicts[gene]}", fontsize=6.5, va="bottom", in_layout=False)
        axes.set(xlim=(-0.03, PANELS_PER_ROW), ylim=(-0.03, rows), xticks=[], yticks=[])
        axes.set_xlabel(f"In each panel: 0 to {span:.3g} hours, and densities of 0 to {top:.2f}")
        axes.spines[:].set_visible(False)
        styles: dict[str, Any] = {"Glucose": (COLOURS[0], "-"), "Glycerol": (COLOURS[1], "-")}
        styles |= {"Median wild type, glucose": ("black", ":"), "Median wild type, glycerol": ("black", "--")}
        handles = [
            Line2D([], [], color=colour, linestyle=dashes, label=name) for name, (colour, dashes) in styles.items()
        ]
        figure.legend(handles=handles, loc="outside upper center", ncols=4)
