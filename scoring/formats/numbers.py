"""Turn cells of text into doubles, exactly as written."""

from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
from pyarrow import csv

# pyarrow's own list also has nan, null and #N/A, which would hide a team's bug as "unlisted".
BLANKS = [pad + blank + tail for blank in ("", "NA", "na") for pad in ("", " ") for tail in ("", " ")]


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


def is_number(cell: str) -> bool:
    try:
        float(cell.replace(",", "."))
    except ValueError:
        return False
    return True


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
