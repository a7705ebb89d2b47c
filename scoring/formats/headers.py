"""The one place where a table's titles and header are told from its data."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from scoring.errors import InputError
from scoring.formats.account import Account, RowFate
from scoring.formats.numbers import NOT_MEASURED, is_value, to_number
from scoring.formats.text import Row

GENE = r"(gene|protein|y?orf|locus|target|strain|mutant|systematic)s?( ?(id|name|symbol))?|id|name|symbol"
"""For a `plain` heading in any column."""
GENE_HEADING = re.compile(r"(?i)(gene|protein|y?orf|node|source|id|symbol|name)s?[ _.]?(id|name|symbol|[a1])?")
"""For the first cell of a row that could be data too."""
VAGUE = ("id", "name", "value")
PCL_COLUMNS = frozenset(("name", "gweight", "gorder", "description"))
PCL_ROWS = frozenset(("eweight", "eorder"))
SAMPLE_ROWS = 50


def pass_over(titles: Iterable[Row], account: Account) -> None:
    for line, cells in titles:
        account.add(RowFate.FILTERED, "title or header", line, " ".join(cells[:3]))


def below_titles(
    rows: list[Row], account: Account, is_data: Callable[[list[str]], object], most: int | None = None
) -> list[Row]:
    """From the first row of data on. At most `most` rows are passed over."""
    candidates = rows[:most]
    start = next((at for at, row in enumerate(candidates) if is_data(row.cells)), len(candidates))
    pass_over(rows[:start], account)
    return rows[start:]


def narrow_body(rows: Iterable[Row], account: Account) -> list[Row]:
    """The data of a table of a few columns, whose header is optional."""
    rows = list(map(_trimmed, rows))
    widths = sorted(len(row.cells) for row in rows)

    def is_data(cells: list[str]) -> bool:
        return 2 <= len(cells) <= widths[len(widths) // 2] + 1 and not GENE_HEADING.fullmatch(cells[0])

    return below_titles(rows, account, is_data, SAMPLE_ROWS)


def plain(heading: str) -> str:
    """`Gene_ID` and `gene id (SGD)` both give `gene id`."""
    return " ".join(re.sub(r"[_.-]|[(\[].*", " ", heading.casefold()).split())


def named_header(
    path: Path, rows: list[Row], headings: Mapping[str, str], required: Sequence[str]
) -> tuple[list[str], dict[str, int], list[Row]] | None:
    """The first row that has the required headings, the place of each column found, and the rows below."""
    for at, (line, header) in enumerate(rows[:SAMPLE_ROWS]):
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
            return header, found, body
    return None


def matrix_header(sample: list[Row], path: Path, account: Account) -> tuple[list[str], list[int], list[Row]]:
    """The header, the positions of its measurement columns, and the sampled rows below it."""
    start = next((at for at, row in enumerate(sample) if len(_trimmed(row).cells) > 1), None)
    widest = max((len(row.cells) for row in sample), default=0)
    # A title may hold separators too, but it is much shorter than the table is wide.
    start = next((at for at, row in enumerate(sample) if _fills(row, widest)), start)
    if start is None or start + 1 == len(sample):
        raise InputError("a matrix needs a header and then one row of numbers for each gene", path)
    pass_over(sample[: start + 1], account)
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
    if not all(map(is_value, first[1:])) or not all(map(is_value, second[1:])):
        return False
    numbers = [to_number(cell) for cell in first[1:] if cell.lower() not in NOT_MEASURED]
    return numbers != sorted(set(numbers))


def _trimmed(row: Row) -> Row:
    cells = row.cells
    if cells[-1]:
        return row
    return Row(row.line, cells[: max(at for at, cell in enumerate(cells) if cell) + 1])
