"""Read the three kinds of data set as they come, with genes still under their sources' names."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.core.arrays import Floats
from scoring.errors import InputError
from scoring.formats.account import Account
from scoring.formats.headers import PCL_ROWS, SAMPLE_ROWS, matrix_header, narrow_body, pass_over
from scoring.formats.numbers import NumberReader, is_value
from scoring.formats.text import Row, read_rows
from scoring.limits import Limit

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
    rows = narrow_body(read_rows(path), account)
    if rows and len(rows[0].cells) > 2 and not is_value(rows[0].cells[2]) and rows[0].cells[2][:1].isalpha():
        pass_over([rows.pop(0)], account)
    _check_widths(rows, (2, 3), "two genes and, if you like, a weight", path)
    weights = NumberReader(path).read([row.line for row in rows], [(cells[2:] or ["1"])[0] for _, cells in rows])
    return [
        Edge(line, cells[0], cells[1], 1.0 if np.isnan(weight) else weight)
        for (line, cells), weight in zip(rows, weights.tolist(), strict=True)
    ]


def read_properties(path: Path, account: Account) -> list[Row]:
    """Rows of a gene and a property, or of a gene alone if it has none."""
    rows = narrow_body(read_rows(path), account)
    _check_widths(rows, (1, 2), "a gene and one property", path)
    return rows


def read_matrix(path: Path, account: Account) -> SourceMatrix:
    rows = read_rows(path)
    header, kept, opening = matrix_header(list(islice(rows, SAMPLE_ROWS)), path, account)
    lines, names, parts, numbers = [], [], [], NumberReader(path)
    body = _matrix_rows(chain(opening, rows), len(header), path, account)
    while batch := list(islice(body, ROWS_AT_ONCE)):
        lines += [line for line, _ in batch]
        names += [cells[0] for _, cells in batch]
        Limit.CELLS.check(len(names) * len(kept), path)
        parts.append(numbers.read(lines[-len(batch) :], [cells[column] for _, cells in batch for column in kept]))
    return SourceMatrix(lines, names, [header[column] for column in kept], np.concatenate(parts).reshape(-1, len(kept)))


def _matrix_rows(rows: Iterator[Row], width: int, path: Path, account: Account) -> Iterator[Row]:
    for line, cells in rows:
        if cells[0].lower() in PCL_ROWS:
            pass_over([Row(line, cells)], account)
        elif len(cells) < width or any(cells[width:]):
            raise InputError(f"this row has {len(cells):,} cells, but the header has {width:,}", path, line)
        else:
            yield Row(line, cells)


def _check_widths(rows: list[Row], allowed: tuple[int, int], expected: str, path: Path) -> None:
    for line, cells in rows:
        if len(cells) not in allowed:
            raise InputError(f"expected {expected}, but found {len(cells)} cells", path, line)
