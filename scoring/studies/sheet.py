"""A sheet for the laboratory: which genes to test next, and where they go on 96-well plates."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
lazy from matplotlib.colors import to_rgb
lazy from matplotlib.patches import Patch

from scoring.core.arrays import Ints
from scoring.core.standard import Standard
from scoring.documents.document import Document
from scoring.errors import InputError
from scoring.formats.tables import OutputTable
lazy from scoring.documents.figures import drawing, short

ROWS, COLUMNS = "ABCDEFGH", 12
MUTANTS_PER_PLATE = 12
WILD_TYPE, CONTROL, KNOWN, UNKNOWN = "wild type", "positive control", "known", "unknown"
SHADES = {WILD_TYPE: "#E8E8E8", CONTROL: "#F5C97A", KNOWN: "#A9D5F0", UNKNOWN: "#9FDCC8"}
# Chosen so that no strain is twice in a column, and each gives way to wild type in exactly two rows.
ROW_SHIFTS = (0, 5, 3, 8, 6, 11, 9, 2)


@dataclass(frozen=True)
class LaboratoryOrder:
    """What the laboratory asks for, and what is known of the genes."""

    plates: int = 4
    controls: int = 1
    """Positive controls on each plate."""
    tested: Collection[str] = ()
    annotated: Collection[str] = ()
    names: Mapping[str, str] = field(default_factory=dict)


def plate_layout() -> Ints:
    """8 × 12: the mutant in each well, or −1 for wild type.

    Each mutant's six wells lie in six rows and six columns, and every row and column has its share of
    the 24 wild-type wells. Correcting for rows and columns then leaves a mutant's own effect alone.
    """
    row, column = np.indices((len(ROWS), COLUMNS))
    mutants: Ints = (column + np.array(ROW_SHIFTS)[row]) % MUTANTS_PER_PLATE
    mutants[(row + column) % 4 == 0] = -1
    return mutants


def laboratory_sheet(standard: Standard, ranking: Mapping[str, float], order: LaboratoryOrder) -> Document:
    positives = standard.versions[-1].positives
    ranked = sorted(ranking, key=lambda gene: (-ranking[gene], gene))
    closed = positives.union(standard.withheld, order.tested)
    room = MUTANTS_PER_PLATE - order.controls
    candidates = [gene for gene in ranked if gene not in closed][: order.plates * room]
    if not candidates:
        raise InputError("every ranked gene is positive, withheld or tested already")
    controls = sorted(positives, key=lambda gene: (-ranking.get(gene, -np.inf), gene))
    plates = -(-len(candidates) // room)

    strains, wells = [], []
    for plate in range(plates):
        # Dealt out in turn, so that a lost plate does not take all the best candidates with it.
        own = [(gene, KNOWN if gene in order.annotated else UNKNOWN) for gene in candidates[plate::plates]]
        turns = range(plate * order.controls, (plate + 1) * order.controls)
        own += [(gene, CONTROL) for gene in dict.fromkeys(controls[turn % len(controls)] for turn in turns)]
        strains += [(gene, order.names.get(gene, ""), kind, ranking.get(gene), plate + 1) for gene, kind in own]
        for (row, column), slot in np.ndenumerate(plate_layout()):
            gene, kind = own[slot] if 0 <= slot < len(own) else (WILD_TYPE, WILD_TYPE)
            wells.append((plate + 1, f"{ROWS[row]}{column + 1}", gene, order.names.get(gene, ""), kind))
    strains.sort(key=lambda strain: (strain[2] == CONTROL, -(strain[3] or 0), strain[0]))
    layout = OutputTable(("plate", "well", "gene", "name", "class"), wells)
    tables = {"candidates": OutputTable(("gene", "name", "class", "score", "plate"), strains), "plates": layout}
    return Document(tables, {"plates": partial(_draw_plates, layout)})


def _draw_plates(layout: OutputTable, stem: Path) -> None:
    size = len(ROWS) * COLUMNS
    plates = [layout.rows[start : start + size] for start in range(0, len(layout.rows), size)]
    with drawing(stem, 7.5, 2.3 * len(plates) + 0.4) as figure:
        for axes, wells in zip(figure.subplots(len(plates), squeeze=False).ravel(), plates, strict=True):
            shades = np.reshape([to_rgb(SHADES[well[4]]) for well in wells], (len(ROWS), COLUMNS, 3))
            axes.pcolormesh(shades, edgecolors="white", linewidth=1.5)
            for at, (_, _, gene, name, kind) in enumerate(wells):
                label = "WT" if kind == WILD_TYPE else short(name.rpartition(", ")[2] or gene, 11)
                place = (at % COLUMNS + 0.5, at // COLUMNS + 0.5)
                axes.text(*place, label, ha="center", va="center", fontsize=6, in_layout=False)
            axes.set_xticks(np.arange(COLUMNS) + 0.5, map(str, range(1, COLUMNS + 1)))
            axes.set_yticks(np.arange(len(ROWS)) + 0.5, ROWS)
            axes.invert_yaxis()
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)
            axes.set_title(f"Plate {wells[0][0]}", loc="left")
        handles = [Patch(color=shade, label=kind.capitalize()) for kind, shade in SHADES.items()]
        figure.legend(handles=handles, loc="outside upper right", ncols=len(handles))
