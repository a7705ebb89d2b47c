"""The growth assay: does a mutant grow badly on glycerol, which it must respire, but well on glucose?"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scoring.core.arrays import Bools, Floats
from scoring.documents.document import Document
from scoring.errors import InputError, quoted
from scoring.formats.tables import OutputTable
from scoring.formats.verdicts import INCONCLUSIVE
from scoring.studies.assays import figures
from scoring.studies.assays.correction import corrected, count_outliers
from scoring.studies.assays.fitting import GrowthFit, fit_growth, smoothed_range
from scoring.studies.assays.strains import ALPHA, mutants_of, p_value, yes_or_no
from scoring.studies.assays.wells import GLUCOSE, GLYCEROL, Wells, read_wells
from scoring.studies.sheet import WILD_TYPE

LEAST_R2 = 0.9
RATE, DENSITY = "rate", "density"
NORMAL, DEFECTIVE, NO_GROWTH, NOT_MEASURED = "normal", "defective", "no growth", "not measured"
HARM = {DEFECTIVE: 1, NO_GROWTH: 2}
SEVERE, MODERATE, WEAK, NONE = "severe", "moderate", "weak", "none"
CLASSES = (SEVERE, MODERATE, WEAK, INCONCLUSIVE, NONE)
# One test in 40 calls a healthy strain defective, and a single such call makes it weak.
CONFIRMING = (SEVERE, MODERATE)
TESTS = [(medium, name) for medium in (GLYCEROL, GLUCOSE) for name in (RATE, DENSITY)]
COLUMNS = (
    *("gene", "verdict", "confirmed"),
    *(f"{medium}_{name}{part}" for medium, name in TESTS for part in ("", "_change", "_p_value")),
)


class Measurement(NamedTuple):
    growing: Bools
    values: Floats
    """Corrected; NaN where the well gave none."""


class StrainCall(NamedTuple):
    """One strain, in one medium, by one measurement."""

    state: str
    change: float | None = None
    """Its mean less the wild type's."""
    p: float | None = None


def growth_assay(path: Path, layout: Path | None = None, wild_type: str = "") -> Document:
    return judge_wells(read_wells(path, layout, wild_type), path)


def judge_wells(wells: Wells, path: Path) -> Document:
    fit, (least, greatest) = fit_growth(wells.hours, wells.densities), smoothed_range(wells.densities)
    exponential, doubled = fit.adjusted_r2 >= LEAST_R2, greatest >= 2 * least
    notes = list(_check_wild_type(wells, exponential & doubled, fit, path))
    measurements = {
        RATE: Measurement(exponential, _correct(wells, fit.rate, exponential)),
        DENSITY: Measurement(doubled, _correct(wells, greatest, exponential & doubled)),
    }
    rows: list[list[Any]] = []
    for gene in mutants_of(wells.strains):
        calls = {(medium, name): _call(wells, gene, medium, measurements[name]) for medium, name in TESTS}
        verdict = classify({test: call.state for test, call in calls.items()})
        rows.append(
            [gene, verdict, yes_or_no(verdict in CONFIRMING), *(part for call in calls.values() for part in call)]
        )

    rows.sort(key=lambda row: CLASSES.index(row[1]))
    counts = Counter(row[1] for row in rows)
    classes = ", ".join(f"{counts[name]:,} {name}" for name in CLASSES)
    summary = f"Of {len(rows):,} genes: {classes}. Severe and moderate defects count as confirmed."
    tables = {"verdicts": OutputTable(COLUMNS, rows), "wells": _well_table(wells, fit, least, greatest, measurements)}
    draw = partial(figures.draw_growth, wells, {row[0]: row[1] for row in rows})
    return Document(tables, {"growth": draw}, [summary, *notes])


def classify(states: dict[tuple[str, str], str]) -> str:
    """A defect counts only if it is worse in glycerol than in glucose."""
    if INCONCLUSIVE in states.values():
        return INCONCLUSIVE
    harm = {test: HARM.get(state, 0) for test, state in states.items()}
    # A strain without exponential growth in glucose has no density there to compare with.
    compared = [name for name in (RATE, DENSITY) if states[GLUCOSE, name] != NOT_MEASURED]
    specific = sum(harm[GLYCEROL, name] for name in compared if harm[GLYCEROL, name] > harm[GLUCOSE, name])
    return (NONE, WEAK, MODERATE, MODERATE, SEVERE)[specific]


def _well_table(
    wells: Wells, fit: GrowthFit, least: Floats, greatest: Floats, adjusted: dict[str, Measurement]
) -> OutputTable:
    names = [f"{chr(ord('A') + row)}{column + 1}" for row, column in zip(wells.rows, wells.columns, strict=True)]
    labels: dict[str, Any] = {"plate": wells.plates, "medium": wells.media, "well": names, "gene": wells.strains}
    numbers = {"window": fit.window, "adjusted_r2": fit.adjusted_r2, "rate": fit.rate}
    numbers |= {"least_density": least, "greatest_density": greatest}
    numbers |= {f"corrected_{name}": measurement.values for name, measurement in adjusted.items()}
    columns: list[list[Any]] = [list(map(str, column)) for column in labels.values()]
    columns += [[float(cell) if np.isfinite(cell) else None for cell in column] for column in numbers.values()]
    return OutputTable([*labels, *numbers], list(zip(*columns, strict=True)))


def _correct(wells: Wells, values: Floats, usable: Bools) -> Floats:
    adjusted = np.full(len(values), np.nan)
    plates, strains = (np.unique(labels, return_inverse=True)[1] for labels in (wells.plates, wells.strains))
    for medium in (GLYCEROL, GLUCOSE):
        at = usable & (wells.media == medium)
        factors = [plates[at], wells.rows[at], wells.columns[at]]
        adjusted[at] = corrected(values[at], factors, strains[at], wells.strains[at] == WILD_TYPE)
    # Rounded, so that wells that are alike tie in the tests.
    return adjusted.round(10)


def _call(wells: Wells, gene: str, medium: str, measurement: Measurement) -> StrainCall:
    own = (wells.strains == gene) & (wells.media == medium)
    growing, replicates = int(measurement.growing[own].sum()), int(own.sum())
    if 2 * growing < replicates:
        return StrainCall(NO_GROWTH if growing <= 1 and replicates > 2 else INCONCLUSIVE)
    measured = ~np.isnan(measurement.values)
    values = measurement.values[own & measured]
    if 2 * len(values) < replicates:
        return StrainCall(NOT_MEASURED)
    beside = (wells.strains == WILD_TYPE) & (wells.media == medium) & np.isin(wells.plates, wells.plates[own])
    wild = measurement.values[beside & measured]
    if (p := p_value(values, wild)) is None:
        return StrainCall(INCONCLUSIVE)
    change = float(values.mean() - wild.mean())
    if count_outliers(values, wild) + replicates - growing > 1:
        return StrainCall(INCONCLUSIVE, change, p)
    return StrainCall(DEFECTIVE if p < ALPHA and np.median(values) < np.median(wild) else NORMAL, change, p)


def _check_wild_type(wells: Wells, grew: Bools, fit: GrowthFit, path: Path) -> Iterator[str]:
    """Without healthy wild type on a plate, a failure to grow there says nothing about a gene."""
    for plate, medium in sorted(set(zip(wells.plates.tolist(), wells.media.tolist(), strict=True))):
        wild = (wells.plates == plate) & (wells.media == medium) & (wells.strains == WILD_TYPE)
        place = f"the plate {quoted(plate)} in {medium}"
        if not wild.any():
            raise InputError(f"{place} has no wild type", path)
        if 2 * grew[wild].sum() <= wild.sum():
            cause = f"most wild-type wells of {place} did not double and grow exponentially"
            raise InputError(f"{cause}; leave the plate out, or its later readings if it levelled off early", path)
        if 2 * fit.straight[wild].sum() > wild.sum():
            yield f"The wild type on {place} levels off early, so its rates say little: drop the later readings."
