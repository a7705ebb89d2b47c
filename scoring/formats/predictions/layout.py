"""Work out from its first lines how a text file of predictions is laid out."""

import re
from dataclasses import dataclass
from itertools import chain, islice, pairwise, permutations
from pathlib import Path

from scoring.core.axis import UNKNOWN, Axis
from scoring.errors import InputError
from scoring.formats.lines import Lines
from scoring.formats.numbers import BLANKS, is_number
from scoring.formats.text import Block, Row, decode, find_separator, split_cells

SAMPLE_LINES = 50
# Blank rows, comments, and the lines of a CAFA file that carry no score.
# Both `re` and RE2 read this, and only the first takes \v for a space.
PASSED_OVER = re.compile(
    rb'(?i)[\s\v,;"]*$|"?[#!]|"?(?:AUTHOR|MODEL|KEYWORDS|ACCURACY|END)[\s\v,;"]'
    rb'|[^\s\v,;]+[\s\v,;]+"?Text"?[\s\v,;]'
)


@dataclass(frozen=True)
class DenseLayout:
    separator: str
    header_line: int
    columns: list[str]
    name_cells: int
    """The name, and any row number or blank cell before it."""
    terms_are_rows: bool


@dataclass(frozen=True)
class PairLayout:
    separator: str
    header_line: int
    width: int
    gene: int
    term: int
    score: int


def scored_lines(blocks: list[Block]) -> Lines:
    return Lines.of(*blocks).split(PASSED_OVER.pattern)[1]


def find_layout(head: list[Block], genes: Axis, terms: Axis, path: Path) -> DenseLayout | PairLayout:
    """The first line that names a gene or term, or is shaped like a score, decides. Those above are titles."""
    lines = ((number, decode(line)) for block in head for number, line in block.lines() if not PASSED_OVER.match(line))
    sample = list(islice(lines, SAMPLE_LINES))
    separator = find_separator([text for _, text in sample])
    above: list[str] = []
    rows = (Row(number, split_cells(text.rstrip("\n"), separator)) for number, text in sample)
    for row, below in pairwise(chain(rows, [Row(0, [])])):
        cells = row.cells
        gene_count, term_count = (int((axis.positions(cells) != UNKNOWN).sum()) for axis in (genes, terms))
        known, words = gene_count + term_count, _count_words(cells)
        if known and not any(map(is_number, cells[1:])):
            if max(gene_count, term_count) > 1 or (known == 1 and below.cells and _count_words(below.cells) <= 1):
                by_term = gene_count > term_count
                return _dense(row, below, separator, *((terms, genes) if by_term else (genes, terms)), by_term, path)
        elif known and words == 1:
            cause = "expected gene, term and score, or a line above that names the columns by this release's names"
            raise InputError(cause, path, row.line)
        scored = len(cells) >= 3 and is_number(cells[2]) and words == 2
        # Between spaces, a title such as "My run 3" has that shape too.
        if known or (scored and (separator != " " or ":" in cells[1][1:-1])):
            return _pairs(row, above, separator, genes, terms, path)
        above = cells
    raise InputError("no usable score: its first lines name no gene or term of this release", path)


def _count_words(cells: list[str]) -> int:
    return sum(cell not in BLANKS and not is_number(cell) for cell in cells[:6])


def _leading_cells(cells: list[str], names: Axis) -> int:
    """How many blank cells and row numbers, as pandas and R write them, stand before the first name."""
    for at, cell in enumerate(cells):
        if names.position(cell) != UNKNOWN or not (cell.isdecimal() or not cell):
            return 0 if is_number(cell) and names.position(cell) == UNKNOWN else at
    return 0


def _dense(
    header: Row, first: Row, separator: str, rows: Axis, columns: Axis, by_term: bool, path: Path
) -> DenseLayout:
    name_cells = _leading_cells(first.cells, rows) + 1
    if rows.position("".join(first.cells[name_cells - 1 : name_cells])) == UNKNOWN and any(
        rows.position(cell) != UNKNOWN and not is_number(cell) for cell in first.cells[name_cells:]
    ):
        raise InputError("each row's name must stand in the first column", path, first.line)
    # R leaves out the corner cell. A row that is merely too long must not be mistaken for that,
    # or every score would move one column.
    opening = "".join(header.cells[name_cells - 1 : name_cells])
    no_corner = len(first.cells) == len(header.cells) + 1 and (columns.position(opening) != UNKNOWN or ":" in opening)
    return DenseLayout(separator, header.line, header.cells[name_cells - no_corner :], name_cells, by_term)


def _pairs(first: Row, header: list[str], separator: str, genes: Axis, terms: Axis, path: Path) -> PairLayout:
    cells, headings = first.cells, [cell.lower() for cell in header]
    if len(header) == len(cells) and all(headings.count(name) == 1 for name in ("gene", "term", "score")):
        places = (headings.index(name) for name in ("gene", "term", "score"))
        return PairLayout(separator, first.line - 1, len(cells), *places)
    start = _leading_cells(cells, genes) if len(cells) > 3 else 0
    filled = [at for at in range(start, len(cells)) if cells[at]]
    three = filled if len(filled) == 3 else [start, start + 1, start + 2]
    if len(filled) > 3 or three[-1] >= len(cells):
        cause = f"expected a gene, a term and a score, but found {len(cells)} cells; name those three in a header"
        raise InputError(cause, path, first.line)

    def fit(order: tuple[int, ...]) -> int:
        gene, term, score = (cells[at] for at in order)
        return (genes.position(gene) != UNKNOWN) + (terms.position(term) != UNKNOWN) + is_number(score)

    return PairLayout(separator, first.line - 1, len(cells), *max(permutations(three), key=fit))
