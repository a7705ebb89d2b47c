"""One look for every figure: fit for print, and readable without colour vision."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# Okabe and Ito's palette, with the yellow last because it is the hardest to see on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999", "#F0E442")
STYLE: Any = {
    "axes.prop_cycle": matplotlib.rcsetup.cycler(color=COLOURS),  # type: ignore[attr-defined]
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 8,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "funcarena",
    # A team named $x$ is text, not a formula.
    "text.parse_math": False,
}
FORMATS = ("svg", "pdf")


@contextmanager
def laid_out(width: float, height: float) -> Iterator[Figure]:
    """Yield a figure of that many inches to draw on."""
    with matplotlib.rc_context(STYLE):
        figure = Figure((width, height), layout="constrained")
        yield figure
        # Laid out once. Otherwise saving does it anew for each format, after a dry run of the drawing.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
            figure.set_layout_engine(None)


def save(figure: Figure, stem: Path, formats: tuple[str, ...] = FORMATS) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(STYLE):
        for ending in formats:
            figure.savefig(stem.with_name(f"{stem.name}.{ending}"), dpi=200)


@contextmanager
def drawing(stem: Path, width: float, height: float, formats: tuple[str, ...] = FORMATS) -> Iterator[Figure]:
    """Yield a figure of that many inches, and save it as `stem` with each ending."""
    with laid_out(width, height) as figure:
        yield figure
    save(figure, stem, formats)


def short(name: str, longest: int = 28) -> str:
    # A control character would make the SVG invalid.
    name = "".join(one if one.isprintable() else " " for one in name)
    return name if len(name) <= longest else name[: longest - 1] + "…"
