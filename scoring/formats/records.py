"""Tables that people type or export: columns are found by their headings, below any title."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from scoring.core.arrays import Floats
from scoring.errors import InputError, quoted
from scoring.formats.tables import as_text
from scoring.formats.text import Row, read_rows

GENE = r"(gene|protein|y?orf|locus|target|strain|mutant|systematic)s?( ?(id|name|symbol))?|id|name|symbol"
VAGUE = ("id", "name", "value")
TITLE_ROWS = 50
MOST_ROWS = 5_000_000
BLANKS = ("", "na")
ANSWERS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0"), True)
ANSWERS |= dict.fromkeys(("no", "n", "false", "f", "0", "0.0"), False)


@dataclass
class Records:
    path: Path
    header: list[str]
    """Empty if the file has none."""
    columns: dict[str, int]
    rows: list[Row]

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    @property
    def lines(self) -> list[int]:
        return [row.line for row in self.rows]

    def cells(self, column: str | int) -> list[str]:
        at = self.columns[column] if isinstance(column, str) else column
        return [without_guard(cells[at]) if at < len(cells) else "" for _, cells in self.rows]

    def filled(self, column: str) -> list[str]:
        cells = self.cells(column)
        if "" in cells:
            raise InputError(f"the {column} is missing", self.path, self.rows[cells.index("")].line)
        return cells

    def numbers(self, columns: Sequence[str | int], what: str) -> Floats:
        """Rows × columns, with NaN for an empty or NA cell."""
        table = [self.cells(column) for column in columns]
        commas = [pair for cells in table for pair in zip(self.lines, cells, strict=True) if "," in pair[1]]
        if commas and (
            all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", cell) for _, cell in commas)
            or any("." in cell for cells in table for cell in cells)
        ):
            line, cell = commas[0]
            cause = f"the comma in {quoted(cell)} could mark decimals or thousands; write it like 1234.5"
            raise InputError(cause, self.path, line)
        lines = self.lines
        return np.array([[self._number(*at, what) for at in zip(cells, lines, strict=True)] for cells in table]).T

    def _number(self, cell: str, line: int, what: str) -> float:
        if cell.lower() in BLANKS:
            return math.nan
        try:
            number = float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InputError(f"the {what} {quoted(cell)} is not a number", self.path, line)
        return number


def read_records(
    path: Path, headings: Mapping[str, str], required: Sequence[str], *, headless: bool = False
) -> Records:
    """`headings` has a pattern for each column. With `headless`, the required ones may come unnamed, in order."""
    rows = list(islice(read_rows(path), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"over the limit of {MOST_ROWS:,} rows", path)
    records = _below_header(path, rows, headings, required)
    if not records and not headless:
        raise InputError(f"no header names the columns {', '.join(required)}", path)
    records = records or Records(path, [], {name: at for at, name in enumerate(required)}, rows)
    if not records.rows:
        raise InputError("there is no row of data", path)
    return records


def plain(heading: str) -> str:
    """`Gene_ID` and `gene id (SGD)` both give `gene id`."""
    return " ".join(re.sub(r"[_.-]|[(\[].*", " ", heading.casefold()).split())


def _below_header(path: Path, rows: list[Row], headings: Mapping[str, str], required: Sequence[str]) -> Records | None:
    for at, (line, header) in enumerate(rows[:TITLE_ROWS]):
        names = list(map(plain, header))
        found = {}
        for column, pattern in headings.items():
            if names.count(column) > 1:
                raise InputError(f"two columns are headed {column}", path, line)
            fitting = [place for place, name in enumerate(names) if re.fullmatch(pattern, name)]
            if fitting:
                found[column] = min(fitting, key=lambda place: (names[place] != column, names[place] in VAGUE))
        if found.keys() >= set(required):
            # Files that were joined end to end repeat their header.
            body = [row for row in rows[at + 1 :] if row.cells != header]
            # R leaves out the heading of its row names.
            if body and all(len(row.cells) == len(header) + 1 and row.cells[-1] for row in body):
                body = [Row(row.line, row.cells[1:]) for row in body]
            if long := next((row for row in body if any(row.cells[len(header) :])), None):
                raise InputError(f"this row has more cells than the header's {len(header)}", path, long.line)
            return Records(path, header, found, body)
    return None


def without_guard(cell: str) -> str:
    """Undo `as_text`, so that a table written here reads back the same."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell
