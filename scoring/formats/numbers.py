"""The one place where a cell becomes a number: what is blank, and what a comma means."""

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from scoring.core.arrays import Floats
from scoring.core.arrow import as_numpy
from scoring.errors import InputError, quoted

# Where a person or a method had to give a number, nan or null would be a mistake that must not pass for a blank.
NOT_GIVEN = frozenset(("", "na"))
NOT_MEASURED = NOT_GIVEN | {"nan", "n/a", "#n/a", "null"}
BLANKS = [
    form.format(case(blank))
    for form in ("{}", " {}", "{} ", " {} ")
    for blank in NOT_GIVEN
    for case in (str, str.upper)
]
"""`NOT_GIVEN` for pyarrow, which neither trims a cell nor ignores its case."""
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+")


class NumberReader:
    """Reads one file's numbers, in as many batches as it takes. Its decimal mark is a point or a comma, never both."""

    def __init__(self, path: Path, blanks: frozenset[str] = NOT_MEASURED, what: str = "") -> None:
        self.path, self.blanks, self.what = path, blanks, what
        self.marks: set[str] = set()

    def read(self, lines: Sequence[int], cells: Sequence[str]) -> Floats:
        """`cells` has the same number for each line, row after row. A blank one gives NaN."""
        try:
            return self._parse(cells)
        except ValueError:
            at = first_failing(range(len(cells)), lambda part: self._parse([cells[at] for at in part]))
        cell = cells[at]
        if self.what:
            cause = f"the {self.what} {quoted(cell)} is not a number"
        elif is_number(cell) and self.marks and ("," in cell or "." in cell):
            cause = f"{quoted(cell)} mixes commas and points with the numbers above"
        else:
            cause = f"{quoted(cell)} is not a finite number"
        raise InputError(cause, self.path, lines[at * len(lines) // len(cells)])

    def refuse_doubtful_commas(self, lines: Sequence[int], cells: Sequence[str]) -> None:
        """For all of a file's cells: only then can one comma show what the others mean."""
        commas = [at for at, cell in enumerate(cells) if "," in cell]
        if commas and (all(THOUSANDS.fullmatch(cells[at]) for at in commas) or any("." in cell for cell in cells)):
            cause = f"the comma in {quoted(cells[commas[0]])} could mark decimals or thousands; write it like 1234.5"
            raise InputError(cause, self.path, lines[commas[0] * len(lines) // len(cells)])

    def _parse(self, cells: Sequence[str]) -> Floats:
        blanks = self.blanks
        text = "".join("\n" if cell.lower() in blanks else f"{cell}\n" for cell in cells)
        marks = self.marks | {mark for mark in ",." if mark in text}
        values, blank = as_numpy(parse_numbers(_plain_signs(text).encode()))
        given = values if blank is None else values[~blank]
        faulty = np.isinf(given) if "nan" in blanks else ~np.isfinite(given)
        if len(marks) > 1 or len(values) != len(cells) or faulty.any():
            raise ValueError("not numbers")
        self.marks = marks
        return values if blank is None else np.where(blank, np.nan, values)


def read_csv(data: Any, types: dict[str, pa.DataType], separator: str = "\t", point: str = ".") -> pa.Table:
    """Parse whole lines without a header, on the calling thread. Raises ValueError at any flaw."""
    return csv.read_csv(
        pa.py_buffer(data),
        csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=list(types)),
        csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=types, null_values=BLANKS, decimal_point=point),
    )


def parse_numbers(one_per_line: Any) -> pa.Array:
    """Doubles, with nulls for blank cells. Raises ValueError if a cell is no number."""
    if not len(one_per_line):
        return pa.array([], pa.float64())
    return read_csv(one_per_line, {"number": pa.float64()}).column(0).chunk(0)


def to_number(cell: str) -> float:
    """For a cell that stands alone. Raises ValueError if it is no number."""
    return float(_plain_signs(cell))


def is_value(cell: str, blanks: Collection[str] = NOT_MEASURED) -> bool:
    """A number or a blank."""
    try:
        to_number(cell)
    except ValueError:
        return cell.lower() in blanks
    return True


def is_number(cell: str) -> bool:
    """As a program writes one, so without a typographer's minus."""
    return "−" not in cell and is_value(cell, ())


def _plain_signs(text: str) -> str:
    return text.replace(",", ".").replace("−", "-")


def first_failing[Item](items: Sequence[Item], parse: Callable[[Sequence[Item]], object]) -> Item:
    """Find by halving the first item for which `parse` raises ValueError.

    Bulk parsers do not say where they failed, and a second, slow parser could disagree with them.
    """
    while len(items) > 1:
        half = len(items) // 2
        try:
            parse(items[:half])
        except ValueError:
            items = items[:half]
        else:
            items = items[half:]
    return items[0]
