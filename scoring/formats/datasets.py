"""Read the three kinds of data set as they come, with genes still under their sources' names."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.core.arrays import Floats
from scoring.core.arrow import as_numpy
from scoring.errors import InputError, quoted
from scoring.formats.account import Account, RowFate
from scoring.formats.numbers import first_failing, is_number, parse_numbers
from scoring.formats.text import Row, read_rows
from scoring.limits import Limit

MISSING = frozenset(("", "na", "nan", "n/a", "#n/a", "null"))
PCL_COLUMNS = frozenset(("name", "gweight", "gorder", "description"))
PCL_ROWS = frozenset(("eweight", "eorder"))
GENE_HEADING = re.compile(r"(?i)(gene|protein|y?orf|node|source|id|symbol|name)s?[ _.]?(id|name|symbol|[a1])?")
SAMPLE_ROWS = 50
ROWS_AT_ONCE = 1000


class Edge(NamedTuple):
    line: int
    first: str
    second: str
    weight: float


class SourceMatrix(NamedTuple):
    lines: list[int]
    names: list[str]
    columns: list[str]
    values: Floats
    """NaN where nothing was measured."""


def read_edges(path: Path, account: Account) -> list[Edge]:
    rows = _body(path, account)
    if rows and len(rows[0].cells) > 2 and not _is_value(rows[0].cells[2]) and rows[0].cells[2][:1].isalpha():
        _skip(rows.pop(0), account)
    _check_widths(rows, (2, 3), "two genes and, if you like, a weight", path)
    weights = _Numbers(path).parse([Row(line, cells[2:] or ["1"]) for line, cells in rows])[:, 0]
    return [
        Edge(line, cells[0], cells[1], 1.0 if np.isnan(weight) else weight)
        for (line, cells), weight in zip(rows, weights.tolist(), strict=True)
    ]


def read_properties(path: Path, account: Account) -> list[Row]:
    """Rows of a gene and a property, or of a gene alone if it has none."""
    rows = _body(path, account)
    _check_widths(rows, (1, 2), "a gene and one property", path)
    return rows


def read_matrix(path: Path, account: Account) -> SourceMatrix:
    rows = read_rows(path)
    header, kept, opening = _matrix_header(list(islice(rows, SAMPLE_ROWS)), path, account)
    lines, names, parts, numbers = [], [], [], _Numbers(path)
    body = _matrix_rows(chain(opening, rows), len(header), path, account)
    while batch := list(islice(body, ROWS_AT_ONCE)):
        lines += [line for line, _ in batch]
        names += [cells[0] for _, cells in batch]
        Limit.CELLS.check(len(names) * len(kept), path)
        parts.append(numbers.parse([Row(line, [cells[column] for column in kept]) for line, cells in batch]))
    return SourceMatrix(lines, names, [header[column] for column in kept], np.vstack(parts))


def _matrix_header(sample: list[Row], path: Path, account: Account) -> tuple[list[str], list[int], list[Row]]:
    """The header, the positions of its measurement columns, and the sampled rows below it."""
    start = next((at for at, row in enumerate(sample) if len(_trimmed(row).cells) > 1), None)
    widest = max((len(row.cells) for row in sample), default=0)
    # A title may hold separators too, but it is much shorter than the table is wide.
    start = next((at for at, row in enumerate(sample) if _fills(row, widest)), start)
    if start is None or start + 1 == len(sample):
        raise InputError("a matrix needs a header and then one row of numbers for each gene", path)
    for row in sample[: start + 1]:
        _skip(row, account)
    line, header = sample[start]
    if header[0] and not GENE_HEADING.fullmatch(header[0]) and _looks_measured(header, sample[start + 1].cells):
        raise InputError("this row holds measurements, but a matrix must start with a header", path, line)
    if len(_trimmed(sample[start + 1]).cells) == len(header) + 1:
        header = ["", *header]  # R leaves out the corner cell.
    kept = [at for at, name in enumerate(header) if at and name.lower() not in PCL_COLUMNS]
    body = [row for row in sample[start + 1 :] if row.cells[0].lower() not in PCL_ROWS]
    if not kept or not body:
        raise InputError("this matrix has no measurements", path, line)
    return header, kept, sample[start + 1 :]


def _fills(row: Row, width: int) -> bool:
    filled = len(_trimmed(row).cells)
    return filled > 1 and 2 * filled > width


def _looks_measured(first: list[str], second: list[str]) -> bool:
    """Columns may be named by numbers, such as time points; those never repeat or fall."""
    if not all(map(_is_value, first[1:])) or not all(map(_is_value, second[1:])):
        return False
    numbers = [float(cell.replace(",", ".").replace("−", "-")) for cell in first[1:] if cell.lower() not in MISSING]
    return numbers != sorted(set(numbers))


def _matrix_rows(rows: Iterator[Row], width: int, path: Path, account: Account) -> Iterator[Row]:
    for line, cells in rows:
        if cells[0].lower() in PCL_ROWS:
            _skip(Row(line, cells), account)
        elif len(cells) < width or any(cells[width:]):
            raise InputError(f"this row has {len(cells):,} cells, but the header has {width:,}", path, line)
        else:
            yield Row(line, cells)


def _body(path: Path, account: Account) -> list[Row]:
    """The rows of a narrow table, below any title and header."""
    rows = list(map(_trimmed, read_rows(path)))
    widths = sorted(len(row.cells) for row in rows)
    start = 0
    while start < min(len(rows), SAMPLE_ROWS) and (
        not 2 <= len(rows[start].cells) <= widths[len(widths) // 2] + 1 or GENE_HEADING.fullmatch(rows[start].cells[0])
    ):
        _skip(rows[start], account)
        start += 1
    return rows[start:]


def _trimmed(row: Row) -> Row:
    cells = row.cells
    if cells[-1]:
        return row
    return Row(row.line, cells[: max(at for at, cell in enumerate(cells) if cell) + 1])


def _skip(row: Row, account: Account) -> None:
    account.add(RowFate.FILTERED, "title or header", row.line, " ".join(row.cells[:3]))


def _check_widths(rows: list[Row], allowed: tuple[int, int], expected: str, path: Path) -> None:
    for line, cells in rows:
        if len(cells) not in allowed:
            raise InputError(f"expected {expected}, but found {len(cells)} cells", path, line)


def _is_value(cell: str) -> bool:
    return cell.lower() in MISSING or is_number(cell.replace("−", "-"))


class _Numbers:
    """Parses one file's numbers. Its decimal mark is a point or a comma, never both."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.marks: set[str] = set()

    def parse(self, rows: Sequence[Row]) -> Floats:
        if not rows:
            return np.empty((0, 1))
        cells = [cell for row in rows for cell in row.cells]
        try:
            return self._parse_cells(cells).reshape(len(rows), -1)
        except ValueError:
            at = first_failing(range(len(cells)), lambda part: self._parse_cells([cells[at] for at in part]))
        mixed = is_number(cells[at]) and self.marks and ("," in cells[at] or "." in cells[at])
        cause = "mixes commas and points with the numbers above" if mixed else "is not a finite number"
        raise InputError(f"{quoted(cells[at])} {cause}", self.path, rows[at // len(rows[0].cells)].line)

    def _parse_cells(self, cells: Sequence[str]) -> Floats:
        text = "".join("\n" if cell.lower() in MISSING else f"{cell}\n" for cell in cells)
        marks = self.marks | {mark for mark in ",." if mark in text}
        values, blank = as_numpy(parse_numbers(text.replace(",", ".").replace("−", "-").encode()))
        if len(marks) > 1 or len(values) != len(cells) or np.isinf(values if blank is None else values[~blank]).any():
            raise ValueError("not numbers")
        self.marks = marks
        return values if blank is None else np.where(blank, np.nan, values)
