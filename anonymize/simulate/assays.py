"""Simulated laboratory measurements for a sheet's plates, with planted effects and artefacts."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from scoring.formats.tables import OutputTable
from scoring.studies.assays.wells import GLUCOSE, GLYCEROL

BASE_FREQUENCY = 0.23
HOURS = np.arange(0, 42.01, 0.25)
# Per hour, and the density at which a culture levels off.
HEALTHY = {GLYCEROL: (0.13, 0.9), GLUCOSE: (0.2, 1.3)}
BLANK, INOCULUM = 0.08, 0.01


class Fitness(NamedTuple):
    """Shares of the wild type's."""

    rate: float = 1
    capacity: float = 1


def petite_counts(plates: OutputTable, effects: Mapping[str, float], random: np.random.Generator) -> OutputTable:
    """`effects` are multiples of the wild type's frequency. Each plate has a base frequency of its own."""
    wells = plates.records()
    base = {
        plate: BASE_FREQUENCY * random.lognormal(0, 0.2) for plate in dict.fromkeys(well["plate"] for well in wells)
    }
    rows = []
    for well in wells:
        total = int(random.integers(150, 400))
        frequency = min(base[well["plate"]] * effects.get(well["gene"], 1) * random.lognormal(0, 0.1), 1)
        rows.append((well["plate"], well["gene"], int(random.binomial(total, frequency)), total))
    return OutputTable(("plate", "gene", "petite", "total"), rows)


def growth_curves(
    plates: OutputTable, fitness: Mapping[tuple[str, str], Fitness], random: np.random.Generator
) -> OutputTable:
    """Logistic curves; `fitness` is by gene and medium. Plates differ, edges lag, and one side is warmer."""
    wells, rows = plates.records(), []
    for medium, (rate, capacity) in HEALTHY.items():
        own = {plate: random.lognormal(0, 0.06) for plate in dict.fromkeys(well["plate"] for well in wells)}
        for well in wells:
            row, column = well["well"][0], int(well["well"][1:])
            place = own[well["plate"]] * (1 - 0.06 * (row in "AH") - 0.06 * (column in (1, 12)) + 0.004 * column)
            speed, limit = place * random.lognormal(0, 0.02, 2) * fitness.get((well["gene"], medium), Fitness())
            cells = capacity * limit / (1 + (capacity * limit / INOCULUM - 1) * np.exp(-rate * speed * HOURS))
            densities = BLANK + cells + random.normal(0, 0.002, len(HOURS))
            rows.append((well["plate"], medium, well["well"], well["gene"], *densities.round(4).tolist()))
    return OutputTable(("plate", "medium", "well", "gene", *(f"{hour:g}" for hour in HOURS)), rows)
