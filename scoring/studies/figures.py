"""Precision-recall curves side by side, and expected against validated AUPRC."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.core.arrays import Floats
from scoring.documents.figures import COLOURS, drawing, short

MOST_CURVES, MOST_BARS = 8, 20
DASHES = ("-", "--", "-.", ":")


class Panel(NamedTuple):
    title: str
    curves: Mapping[str, Floats]
    positives: int
    chance: float


class Bars(NamedTuple):
    """One value for each method."""

    auprc: Floats
    low: Floats
    high: Floats
    chance: float


def draw_curves(panels: Sequence[Panel], columns: int, stem: Path) -> None:
    rows, width = -(-len(panels) // columns), max(2.7 * columns + 0.4, 4.5)
    with drawing(stem, width, 2.5 * rows + 0.6) as figure:
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
        for number, (axes, panel) in enumerate(zip(grid, panels, strict=False)):
            for at, curve in enumerate(panel.curves.values()):
                recall = np.arange(len(curve) + 1) / len(curve)
                axes.step(recall, [curve[0], *curve], color=COLOURS[at], linestyle=DASHES[at % 4], linewidth=1.2)
            axes.axhline(panel.chance, color="#777777", linewidth=0.6)
            title = f"{chr(ord('A') + number % 26)}  {panel.title} ({panel.positives:,} positives)"
            axes.set_title(title, loc="left", fontsize=8)
            axes.set(xlim=(0, 1), ylim=(0, 1.03), xlabel="Recall", ylabel="" if number % columns else "Precision")
        for axes in grid[len(panels) :]:
            axes.remove()
        names = [*map(short, panels[0].curves), "Chance"]
        figure.legend(
            grid[0].lines,
            names,
            loc="outside lower center",
            ncols=max(int(width / (0.6 + 0.065 * max(map(len, names)))), 1),
        )


def draw_auprc(methods: Sequence[str], versions: Mapping[str, Bars], stem: Path) -> None:
    shown = np.argsort(-list(versions.values())[-1].auprc, kind="stable")[:MOST_BARS]
    thickness = 0.8 / len(versions)
    with drawing(stem, 6, 1.1 + len(shown) * (0.12 + 0.15 * len(versions))) as figure:
        axes = figure.subplots()
        for at, (version, bars) in enumerate(versions.items()):
            places, colour = np.arange(len(shown)) - 0.4 + (at + 0.5) * thickness, COLOURS[at % len(COLOURS)]
            role = "" if len(versions) == 1 else "Validated: " if at else "Expected: "
            axes.barh(places, bars.auprc[shown], thickness, color=colour, label=f" {role}{short(version)}")
            axes.hlines(places, bars.low[shown], bars.high[shown], color="black", linewidth=0.7)
            axes.axvline(bars.chance, color=colour, linestyle=":", linewidth=0.8, zorder=0)
        axes.set_yticks(range(len(shown)), [short(methods[at]) for at in shown])
        axes.set(
            xlim=(0, None), ylim=(len(shown) - 0.5, -0.5), xlabel="AUPRC, with its 95% range; dotted lines are chance"
        )
        figure.legend(loc="outside upper center", ncols=min(len(versions), 3))
