"""The petite frequency assay: how often a mutant's colonies cannot respire."""

from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

from scoring.core.arrays import Floats, Ints
from scoring.documents.document import Document
from scoring.errors import InputError, quoted
from scoring.formats.headers import GENE
from scoring.formats.records import Records, read_records
from scoring.formats.tables import OutputTable
from scoring.formats.verdicts import INCONCLUSIVE
from scoring.studies.assays import figures
from scoring.studies.assays.strains import ALPHA, mutants_of, p_value, plate_names, strain_names, yes_or_no
from scoring.studies.sheet import WILD_TYPE

LEAST_EFFECT = 0.2
CONFIRMED, NOT_CONFIRMED = "confirmed", "not confirmed"
HEADINGS = {
    "gene": GENE,
    "petite": "(petite|white)s?( colonies| count)?",
    "grande": "(grande|red|respiring)s?( colonies| count)?",
    "total": "total( colonies| count)?|colonies",
    "plate": "plate|batch",
}
COLUMNS = ("gene", "verdict", "confirmed", "replicates", "frequency", "wild_type_frequency", "effect", "p_value")


def petite_assay(path: Path, wild_type: str = "") -> Document:
    records = read_records(path, HEADINGS, ("gene", "petite"))
    frequencies = _frequencies(records)
    counted = ~np.isnan(frequencies)
    listed = strain_names(records.filled("gene"), wild_type, path)
    plates = plate_names(records)
    strains, plates, frequencies = listed[counted], plates[counted], frequencies[counted]
    wild = strains == WILD_TYPE
    notes = [f"{(~counted).sum():,} rows without a count were passed over."] if not counted.all() else []
    if not frequencies[wild].any():
        raise InputError("the wild type has no petite colony, so there is no change relative to it", path)
    if set(plates) - set(plates[wild & (frequencies > 0)]):
        plates = np.full(len(plates), "")
        notes.append("Some plates have no wild-type petites, so each mutant is compared with all wild-type rows.")
    means = {plate: frequencies[wild & (plates == plate)].mean() for plate in set(plates)}
    baseline = np.array([means[plate] for plate in plates])
    relative = frequencies / baseline

    rows, points = [], {WILD_TYPE: relative[wild]}
    for gene in mutants_of(listed):
        own = strains == gene
        if not own.any():
            rows.append([gene, INCONCLUSIVE, yes_or_no(False), 0, None, None, None, None])
            continue
        points[gene] = relative[own]
        effect, p = (
            float(relative[own].mean() - 1),
            p_value(relative[own], relative[wild & np.isin(plates, plates[own])]),
        )
        # Rounded, or an effect of exactly 20% would fall on either side by chance.
        confirmed = p is not None and p < ALPHA and round(abs(effect), 12) > LEAST_EFFECT
        verdict = INCONCLUSIVE if p is None else CONFIRMED if confirmed else NOT_CONFIRMED
        measured = (float(frequencies[own].mean()), float(baseline[own].mean()), effect, p)
        rows.append([gene, verdict, yes_or_no(confirmed), int(own.sum()), *measured])
    rows.sort(key=lambda row: row[1] != CONFIRMED)
    verdicts = Counter(row[1] for row in rows)
    summary = (
        f"{verdicts[CONFIRMED]:,} of {len(rows):,} genes are confirmed: an effect over {LEAST_EFFECT:.0%} in either "
        f"direction, and P < {ALPHA} with no correction for the number of genes. "
        f"{verdicts[INCONCLUSIVE]:,} have too few replicates to tell."
    )
    draw = partial(figures.draw_petite, points, {str(row[0]) for row in rows if row[1] == CONFIRMED}, LEAST_EFFECT)
    return Document({"verdicts": OutputTable(COLUMNS, rows)}, {"petite": draw}, [summary, *notes])


def _frequencies(records: Records) -> Floats:
    """NaN for a replicate that was not counted, or had no colony."""
    if "total" not in records and "grande" not in records:
        raise InputError("no column is headed total or grande", records.path)
    petite = _counts(records, "petite")
    total = _counts(records, "total") if "total" in records else petite + _counts(records, "grande")
    flaws = {
        "one count is there and the other is missing": (petite < 0)
        != (_counts(records, "total" if "total" in records else "grande") < 0),
        "there are more petite colonies than the total": (petite > total) & (petite >= 0),
    }
    if "total" in records and "grande" in records:
        grande = _counts(records, "grande")
        flaws["petite and grande do not add up to the total"] = (grande >= 0) & (petite + grande != total)
    for cause, rows in flaws.items():
        if rows.any():
            raise InputError(cause, records.path, records.rows[rows.argmax()].line)
    return np.where(total > 0, petite / np.maximum(total, 1), np.nan)


def _counts(records: Records, column: str) -> Ints:
    """−1 for an empty cell."""
    counts = records.numbers([column], "count")[:, 0]
    if (odd := (counts < 0) | (counts % 1 > 0) | (counts > 10**9)).any():
        at = int(odd.argmax())
        cause = f"{quoted(records.cells(column)[at])} is not a whole number of colonies"
        raise InputError(cause, records.path, records.rows[at].line)
    return np.nan_to_num(counts, nan=-1).astype(np.int64)
