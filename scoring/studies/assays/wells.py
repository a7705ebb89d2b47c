"""Read a plate reader's curves: a row for each reading, for each well, or for each time."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from scoring.core.arrays import Floats, Ints
from scoring.errors import InputError, quoted
from scoring.formats.headers import GENE
from scoring.formats.numbers import to_number
from scoring.formats.records import Records, read_records
from scoring.studies.assays.strains import Texts, plate_names, strain_names

GLYCEROL, GLUCOSE = "glycerol", "glucose"
MEDIA = {GLYCEROL: GLYCEROL, "ypg": GLYCEROL, GLUCOSE: GLUCOSE, "dextrose": GLUCOSE, "ypd": GLUCOSE}
HEADINGS = {
    "plate": "plate",
    "well": "well",
    "gene": GENE,
    "medium": "medium|media|carbon source",
    "time": "time( (h|min|s)[a-z]*)?|hours?|minutes?|seconds?",
    "density": r"(optical )?density|od ?\d*|absorbance",
}
WELL = re.compile(r"([A-Pa-p])\s?0?([1-9]|1\d|2[0-4])")
CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?")
# R puts an X before a heading that is a number.
TIME = re.compile(r"(?i)[xt]?\s?(\d+(?:[.,]\d+)?(?:e[+-]?\d\d?)?)\s?(h|min|s)?")
HOURS_PER = {"h": 1, "min": 1 / 60, "s": 1 / 3600}
EMPTY = ("", "blank", "empty")
# The shortest window, half of them, must leave more readings than the model has parameters.
FEWEST_READINGS = 10
MOST_CELLS = 20_000_000

Reading = tuple[int, str, float, float]
"""The position of its row, and its well, hours and density."""


@dataclass(frozen=True)
class Wells:
    """One element or row for each well. A curve that is shorter than the others ends in NaN."""

    plates: Texts
    media: Texts
    rows: Ints
    columns: Ints
    strains: Texts
    hours: Floats
    densities: Floats


def read_wells(path: Path, layout: Path | None = None, wild_type: str = "") -> Wells:
    """`layout` gives each well's gene, where the readings do not."""
    records = read_records(path, HEADINGS, ("medium",))
    plates, media = plate_names(records).tolist(), _media(records)
    placed = _read_layout(layout) if layout else None
    if placed is None and not ("gene" in records and "well" in records):
        raise InputError("this does not say which gene is in which well; add the plates' layout", path)
    listed = records.cells("gene") if placed is None else []

    curves: dict[tuple[str, str, str], dict[float, float]] = {}
    genes: dict[tuple[str, str, str], str] = {}
    for at, well, hours, density in _readings(records):
        key, line = (plates[at], media[at], well), records.rows[at].line
        gene = listed[at] if placed is None else placed.get((plates[at].casefold(), well))
        if gene is None:
            raise InputError(f"the layout has no well {well} on the plate {quoted(plates[at])}", path, line)
        if genes.setdefault(key, gene).casefold() != gene.casefold():
            raise InputError(f"the well {well} has two genes, {quoted(genes[key])} and {quoted(gene)}", path, line)
        if gene.lower() in EMPTY or math.isnan(density):
            continue
        if curves.setdefault(key, {}).setdefault(hours, density) != density:
            raise InputError(f"the well {well} has two densities for one time; is a plate named twice?", path, line)
    return _assemble(curves, strain_names([genes[key] for key in curves], wild_type, layout or path), path)


def _assemble(curves: dict[tuple[str, str, str], dict[float, float]], strains: Texts, path: Path) -> Wells:
    longest = max(map(len, curves.values()))
    if len(curves) * longest > MOST_CELLS:
        raise InputError(f"over the limit of {MOST_CELLS:,} readings", path)
    hours, densities = np.full((2, len(curves), longest), np.nan)
    for at, ((plate, medium, well), curve) in enumerate(curves.items()):
        place = f"the well {well} of the plate {quoted(plate)} in {medium}"
        if len(curve) < FEWEST_READINGS:
            raise InputError(f"{place} has {len(curve)} readings, and a fit needs {FEWEST_READINGS}", path)
        if min(curve.values()) <= 0:
            cause = f"{place} has a density of 0 or less, so a doubling is undefined; do not subtract the blank"
            raise InputError(cause, path)
        hours[at, : len(curve)], densities[at, : len(curve)] = np.transpose(sorted(curve.items()))
    plates, media, names = map(np.array, zip(*curves, strict=True))
    if missing := {GLYCEROL, GLUCOSE} - set(media):
        raise InputError(f"no well has the medium {min(missing)}, and the verdicts compare the two", path)
    rows, columns = np.transpose([(ord(name[0]) - ord("A"), int(name[1:]) - 1) for name in names])
    return Wells(plates, media, rows, columns, strains, hours, densities)


def _readings(records: Records) -> Iterator[Reading]:
    path, lines = records.path, records.lines
    if "time" in records:
        unit = _unit(records.header[records.columns["time"]])
        cells = records.filled("time")
        parsed = {cell: _hours(cell, unit) for cell in set(cells)}
        if odd := [at for at, cell in enumerate(cells) if parsed[cell] is None]:
            raise InputError(f"the time {quoted(cells[odd[0]])} is not a number or like 1:15:00", path, lines[odd[0]])
        times = [parsed[cell] or 0.0 for cell in cells]
        if "well" in records and "density" in records:
            densities = records.numbers(["density"], "density")[:, 0].tolist()
            return zip(range(len(lines)), _wells(records), times, densities, strict=True)
        if wells := {at: well for at, heading in enumerate(records.header) if (well := _well(heading))}:
            table = records.numbers(list(wells), "density").tolist()
            return (
                (at, well, times[at], density)
                for at, row in enumerate(table)
                for well, density in zip(wells.values(), row, strict=True)
            )
    elif "well" in records:
        moments = {at: hours for at, heading in enumerate(records.header) if (hours := _hours(heading, 1)) is not None}
        if moments:
            table = records.numbers(list(moments), "density").tolist()
            return (
                (at, well, hours, density)
                for at, (well, row) in enumerate(zip(_wells(records), table, strict=True))
                for hours, density in zip(moments.values(), row, strict=True)
            )
    raise InputError(
        "expected the columns well, time and density; or well and one for each time; or time and one for each well",
        path,
    )


def _read_layout(path: Path) -> dict[tuple[str, str], str]:
    records, placed = read_records(path, HEADINGS, ("well", "gene")), dict[tuple[str, str], str]()
    for plate, well, gene, line in zip(
        plate_names(records).tolist(), _wells(records), records.cells("gene"), records.lines, strict=True
    ):
        if placed.setdefault((plate.casefold(), well), gene) != gene:
            raise InputError(f"the well {well} has two genes", path, line)
    return placed


def _media(records: Records) -> list[str]:
    cells = records.filled("medium")
    for cell, line in zip(cells, records.lines, strict=True):
        if cell.lower() not in MEDIA:
            raise InputError(f"the medium {quoted(cell)} is neither {GLYCEROL} nor {GLUCOSE}", records.path, line)
    return [MEDIA[cell.lower()] for cell in cells]


def _wells(records: Records) -> list[str]:
    cells = records.filled("well")
    names = {cell: _well(cell) for cell in set(cells)}
    for cell, line in zip(cells, records.lines, strict=True):
        if not names[cell]:
            raise InputError(f"{quoted(cell)} is not a well like B7", records.path, line)
    return [names[cell] for cell in cells]


def _well(cell: str) -> str:
    return f"{match[1].upper()}{match[2]}" if (match := WELL.fullmatch(cell)) else ""


def _unit(heading: str) -> float:
    """In hours. `Time [s]` and `minutes` name their unit; plain `time` is in hours."""
    words = re.findall("[a-z]+", heading.lower())
    return next((hours for name, hours in HOURS_PER.items() if words[-1].startswith(name)), 1)


def _hours(cell: str, unit: float) -> float | None:
    if clock := CLOCK.fullmatch(cell):
        return sum(
            float(part or 0) * size for part, size in zip(clock.groups(), (24, 1, 1 / 60, 1 / 3600), strict=True)
        )
    if number := TIME.fullmatch(cell):
        return to_number(number[1]) * HOURS_PER.get((number[2] or "").lower(), unit)
    return None
