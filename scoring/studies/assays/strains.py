"""What both assays share: telling wild type from mutants, and testing one against the other."""

import re
from collections.abc import Sequence
from math import comb
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
lazy from scipy.stats import mannwhitneyu

from scoring.core.arrays import Floats
from scoring.errors import InputError, quoted
from scoring.formats.records import Records
from scoring.studies.sheet import WILD_TYPE

ALPHA = 0.05
Texts = NDArray[np.str_]


def unified(cells: Sequence[str]) -> Texts:
    """Labels that differ only in letter case get the first one's spelling."""
    spellings: dict[str, str] = {}
    return np.array([spellings.setdefault(cell.casefold(), cell) for cell in cells])


def plate_names(records: Records) -> Texts:
    """Without such a column, all is one plate. pandas may write plate 1 as 1.0."""
    cells = records.filled("plate") if "plate" in records else ["1"] * len(records.rows)
    return unified([cell.removesuffix(".0") for cell in cells])


def strain_names(cells: Sequence[str], wild_type: str, path: Path) -> Texts:
    """`wild_type` is the laboratory's own name for it, if it has one."""
    pattern = re.compile("|".join(filter(None, ("wt", "wild[ _-]?type", re.escape(wild_type.strip())))), re.IGNORECASE)
    strains = unified([WILD_TYPE if pattern.fullmatch(cell) else cell for cell in cells])
    if WILD_TYPE not in strains:
        raise InputError(f"no row is of the wild type; give those rows the gene {quoted(wild_type or WILD_TYPE)}", path)
    if (strains == WILD_TYPE).all():
        raise InputError("every row is of the wild type", path)
    return strains


def mutants_of(strains: Texts) -> list[str]:
    return sorted(set(strains.tolist()) - {WILD_TYPE})


def p_value(mutant: Floats, wild_type: Floats) -> float | None:
    """Two-sided Mann-Whitney U. None where the replicates are so few that no outcome could be significant."""
    if ALPHA * comb(len(mutant) + len(wild_type), len(mutant)) <= 2:
        return None
    if np.ptp(np.append(mutant, wild_type)) == 0:
        return 1.0
    return float(mannwhitneyu(mutant, wild_type).pvalue)


def yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"
