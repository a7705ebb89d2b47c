"""Work out from its first lines how a text file of predictions is laid out."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from scoring.errors import InputError
from scoring.formats.axis import UNKNOWN, Axis
from scoring.formats.numbers import BLANKS, is_number
from scoring.formats.text import Block, Row, decode, find_separator, split_cells

SAMPLE_LINES = 50
# Blank rows, comments, and the lines of a CAFA file that carry no score.
PASSED_OVER = re.compile(
    rb"""[\s,;"]*$ | "?[#!] | "?(?:AUTHOR|MODEL|KEYWORDS|ACCURACY|END)(?:[\s,;"]|$)
       | [^\s,;]+[\s,;]+"?Text"?(?:[\s,;]|$)""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class DenseLayout:
    separator: str
    header_line: int
    columns: list[str]
    name_cells: int
    """1, or 2 where pandas or R put a row number before the name."""
    terms_are_rows: bool


@dataclass(frozen=True)
class PairLayout:
    separator: str
    header_line: int
    width: int
    gene: int
    term: int
    score: int


def scored_lines(block: Block) -> list[tuple[int, bytes]]:
    return [(number, line) for number, line in block.lines() if not PASSED_OVER.match(line)]


def find_layout(head: Block, genes: Axis, terms: Axis, path: Path) -> DenseLayout | PairLayout:
    lines = ((number, decode(line)) for number, line in head.lines() if not PASSED_OVER.match(line))
    sample = list(islice(lines, SAMPLE_LINES))
    separator = find_separator([text for _, text in sample])
    for index, (number, text) in enumerate(sample):
        cells = split_cells(text.rstrip("\n"), separator)
        below = split_cells(sample[index + 1][1].rstrip("\n"), separator) if sample[index + 1 :] else []
        gene_count = int((genes.positions(cells) != UNKNOWN).sum())
        term_count = int((terms.positions(cells) != UNKNOWN).sum())
        known = gene_count + term_count
        if known and not any(map(is_number, cells[1:])):
            if max(gene_count, term_count) > 1 or (known == 1 and below and _count_words(below) <= 1):
                return _dense(Row(number, cells), below, separator, genes, terms, gene_count > term_count)
        elif known and _count_words(cells) == 1 and len(cells) > 1:
            cause = "scores start here, but no line above names the columns with this release's terms or genes"
            raise InputError(cause, path, number)
        if known or (_count_words(cells) == 2 and len(cells) >= 3 and is_number(cells[2]) and separator != " "):
            return _pairs(Row(number, cells), separator, genes, terms, path)
        if len(cells) == 3 and is_number(cells[2]) and ":" in cells[1][1:-1]:
            return _pairs(Row(number, cells), separator, genes, terms, path)
    raise InputError("no usable score: its first lines name no gene or term of this release", path)


def _count_words(cells: list[str]) -> int:
    return sum(cell not in BLANKS and not is_number(cell) for cell in cells[:6])


def _dense(
    header: Row, first: list[str], separator: str, genes: Axis, terms: Axis, terms_are_rows: bool
) -> DenseLayout:
    rows, columns = (terms, genes) if terms_are_rows else (genes, terms)
    numbered = len(first) > 2 and first[0].isdecimal() and rows.position(first[0]) == UNKNOWN
    name_cells = 2 if numbered and not is_number(first[1]) else 1
    # R leaves out the corner cell. A row that is merely too long must not be mistaken for that,
    # or every score would move one column.
    opening = header.cells[name_cells - 1]
    no_corner = len(first) == len(header.cells) + 1 and (columns.position(opening) != UNKNOWN or ":" in opening)
    names = header.cells[name_cells - no_corner :]
    return DenseLayout(separator, header.line, names, name_cells, terms_are_rows)


def _pairs(first: Row, separator: str, genes: Axis, terms: Axis, path: Path) -> PairLayout:
    cells = first.cells
    numbered = len(cells) > 3 and cells[0].isdecimal() and genes.position(cells[0]) == UNKNOWN
    gene, term, score = (1, 2, 3) if numbered else (0, 1, 2)
    if len(cells) < 3 or any(cells[score + 1 :]):
        raise InputError(f"expected a gene, a term and a score, but found {len(cells)} cells", path, first.line)
    if genes.position(cells[term]) != UNKNOWN or terms.position(cells[gene]) != UNKNOWN:
        gene, term = term, gene
    return PairLayout(separator, first.line - 1, len(cells), gene, term, score)
