"""The tab-separated tables that this project writes and reads back."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow import csv as arrow_csv

from scoring.errors import InputError
from scoring.files import whole_or_nothing

TEXT = pa.string()
# For a long column of few names: each distinct one is held, and looked up, once.
REPEATED_TEXT = pa.dictionary(pa.int32(), TEXT)


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a user's text as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_table(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]], *, guarded: bool = False) -> None:
    """Whole or not at all, and tab-separated unless the name ends in .csv.

    Floats keep every digit, and None becomes an empty cell. `guarded` puts every text through `as_text`.
    """
    table: Iterable[Iterable[object]] = chain([header], rows)
    if guarded:
        table = ((as_text(cell) if isinstance(cell, str) else cell for cell in row) for row in table)
    with whole_or_nothing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="," if path.suffix.lower() == ".csv" else "\t", lineterminator="\n").writerows(table)


def read_table(path: Path, text_columns: Sequence[str], text_type: pa.DataType = TEXT) -> pa.Table:
    """The named columns stay text whatever they look like; the others are inferred."""
    try:
        table = arrow_csv.read_csv(
            path,
            arrow_csv.ReadOptions(block_size=16 << 20),
            arrow_csv.ParseOptions(delimiter="\t"),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(text_columns, text_type)),
        )
    except FileNotFoundError:
        raise InputError("this file of the built challenge is missing", path) from None
    except pa.ArrowInvalid as error:
        raise InputError(f"this file of the built challenge is damaged ({error})", path) from None
    if missing := set(text_columns) - set(table.column_names):
        raise InputError(f"the column {min(missing)} is missing", path, 1)
    return table


def read_columns(path: Path, *names: str) -> list[list[str]]:
    table = read_table(path, names)
    return [table[name].to_pylist() for name in names]


class OutputTable(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def records(self, most: int | None = None) -> list[dict[str, Any]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows[:most]]

    def write(self, path: Path) -> None:
        write_table(path, *self, guarded=True)
