"""Tables that people type or export: columns are found by their headings, below any title."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from scoring.core.arrays import Floats
from scoring.errors import InputError
from scoring.formats.headers import named_header
from scoring.formats.numbers import NOT_GIVEN, NumberReader
from scoring.formats.tables import as_text
from scoring.formats.text import Row, read_rows

MOST_ROWS = 5_000_000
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
        cells = [cell for row in zip(*map(self.cells, columns), strict=True) for cell in row]
        reader, lines = NumberReader(self.path, NOT_GIVEN, what), self.lines
        reader.refuse_doubtful_commas(lines, cells)
        return reader.read(lines, cells).reshape(-1, len(columns)).copy()


def read_records(
    path: Path, headings: Mapping[str, str], required: Sequence[str], *, headless: bool = False
) -> Records:
    """`headings` has a pattern for each column. With `headless`, the required ones may come unnamed, in order."""
    rows = list(islice(read_rows(path), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"over the limit of {MOST_ROWS:,} rows", path)
    found = named_header(path, rows, headings, required)
    if not found and not headless:
        raise InputError(f"no header names the columns {', '.join(required)}", path)
    records = (
        Records(path, *found) if found else Records(path, [], {name: at for at, name in enumerate(required)}, rows)
    )
    if not records.rows:
        raise InputError("there is no row of data", path)
    return records


def without_guard(cell: str) -> str:
    """Undo `as_text`, so that a table written here reads back the same."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell
