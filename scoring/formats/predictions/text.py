"""Read an entry to a challenge from text: a dense table, or rows of gene, term and score."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from scoring.core.axis import UNKNOWN, Axis
from scoring.core.predictions import Predictions
from scoring.errors import InputError
from scoring.formats.numbers import parse_numbers
from scoring.formats.predictions.batches import Batch, batched, parse_pairs, replace_where, split_after
from scoring.formats.predictions.layout import DenseLayout, PairLayout, find_layout
from scoring.formats.predictions.matrix import (
    Ancestors,
    BatchRowError,
    MatrixBuilder,
    ScoreCells,
    Store,
    check_genes,
    check_pairs,
    check_range,
    column_positions,
)
from scoring.formats.predictions.parser import Parser
from scoring.formats.text import count_lines, decode, read_blocks
from scoring.limits import Limit

ROW_MARK = 2
# Each batch looks its distinct names up, which in a small one is nearly every name.
PAIR_BLOCKS_AT_ONCE = 8


def read_text(path: Path, genes: Axis, terms: Axis, ancestors: Ancestors) -> Predictions:
    with closing(read_blocks(path)) as blocks:
        # Two blocks, because a wide header can fill the first.
        opening = list(islice(blocks, 2))
        if not opening:
            raise InputError("no usable score: the file is empty", path)
        layout = find_layout(opening, genes, terms, path)
        below = (split_after(block, layout.header_line)[1] for block in opening)
        rows = chain((block for block in below if block.data), blocks)
        if isinstance(layout, DenseLayout):
            return DenseParser(path, layout, genes, terms, ancestors).predictions(batched(rows, 1))
        lines = path.stat().st_size * count_lines(opening[0].data) // len(opening[0].data)
        builder = MatrixBuilder("gene, term, score", genes, terms, ancestors, expected_pairs=lines)
        return PairParser(path, layout, builder).predictions(batched(rows, PAIR_BLOCKS_AT_ONCE))


class ReleaseParser(Parser):
    """For an entry to a challenge: an unknown gene or a second score for a pair is refused."""

    def __init__(self, path: Path, separator: str, width: int, builder: MatrixBuilder) -> None:
        super().__init__(path, separator, width)
        self.builder = builder

    def check_limits(self, last_line: int) -> None:
        self.builder.check_limits(self.path, last_line)

    def tidied(self, rows: bytes) -> bytes:
        return re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", rows)) if self.separator == " " else rows

    def predictions(self, batches: Iterator[Batch]) -> Predictions:
        self.read(batches)
        return self.builder.finish()


class DenseParser(ReleaseParser):
    """Parses a block as one long column. pyarrow pays per column and block, which wide tables feel."""

    def __init__(self, path: Path, layout: DenseLayout, genes: Axis, terms: Axis, ancestors: Ancestors) -> None:
        by_term = layout.terms_are_rows
        form = "dense table, terms × genes" if by_term else "dense table, genes × terms"
        builder = MatrixBuilder(form, genes, terms, ancestors, terms_are_rows=by_term)
        super().__init__(path, layout.separator, layout.name_cells + len(layout.columns), builder)
        self.layout, self.rows = layout, terms if by_term else genes
        (Limit.GENES if by_term else Limit.TERMS).check(len(layout.columns), path, layout.header_line)
        try:
            self.columns = column_positions(layout.columns, genes if by_term else terms, are_genes=by_term)
        except ValueError as error:
            raise InputError(str(error), path, layout.header_line) from None
        self.only_bare_numbers = True
        self.nameless = np.flatnonzero([not name for name in layout.columns])
        builder.note_outside(layout.columns[index] for index in np.flatnonzero(self.columns == UNKNOWN))

    def score_cells(self, cells: list[str]) -> list[str]:
        return cells[self.layout.name_cells :]

    def parse(self, data: bytes) -> Store:
        names, run = self._mark_rows(data)
        cells = ScoreCells.of(self._numbers(run))
        # Each name became a mark that no score can equal, so ragged rows put one out of place.
        grid = cells.values.reshape(len(names), len(self.columns) + 1)
        if (grid[:, 0] != ROW_MARK).any() or not all(names):
            raise ValueError("ragged row")
        scores = ScoreCells(grid[:, 1:], None if cells.blank is None else cells.blank.reshape(grid.shape)[:, 1:])
        check_range(scores.values)
        if len(self.nameless) and scores.listed()[:, self.nameless].any():
            raise BatchRowError("a score stands in a column that has no name", 0)
        rows = self.rows.positions(names)
        if not self.layout.terms_are_rows:
            check_genes(rows, names)

        def store() -> None:
            self.builder.note_outside(names[index] for index in np.flatnonzero(rows == UNKNOWN))
            self.builder.add_rows(
                rows, self.columns, scores, names if self.layout.terms_are_rows else self.layout.columns
            )

        return store

    def _mark_rows(self, data: bytes) -> tuple[list[str], bytearray]:
        """The rows' names, and their cells in one run, each behind a separator, with a mark for each name."""
        separator, view, start = self.separator.encode(), memoryview(data), 0
        names, pieces = [], [view[:0]]
        while start < len(data):
            end = data.index(b"\n", start)
            for _ in range(self.layout.name_cells - 1):
                start = data.index(separator, start, end) + 1
            # A quoted name may hold the separator.
            closed = data.find(b'"', start + 1, end) if data.startswith(b'"', start) else start
            scores = data.index(separator, max(closed, start), end)
            names.append(decode(data[start:scores]).strip().strip('"'))
            pieces.append(view[scores:end])
            start = end + 1
        return names, bytearray(separator + b"%d" % ROW_MARK).join(pieces)

    def _numbers(self, run: bytearray) -> pa.Array:
        characters = np.frombuffer(run, np.uint8)
        separators = characters == ord(self.separator)
        if self.separator != "," and b"," in run:
            replace_where(characters, characters == ord(","), ",", ".")
        if self.only_bare_numbers:
            # A separator turned into a plus sign belongs to the number behind it. The run is then an
            # array of strings as it stands, and casting that takes half the time of the CSV parser.
            replace_where(characters, separators, self.separator, "+")
            offsets = np.append(np.flatnonzero(separators), len(run))
            buffers = [None, pa.py_buffer(offsets), pa.py_buffer(run)]
            with suppress(pa.ArrowInvalid):
                return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers).cast(pa.float64())
            self.only_bare_numbers = False
            replace_where(characters, separators, "+", self.separator)
        replace_where(characters, separators, self.separator, "\n")
        return parse_numbers(run[1:] + b"\n")


class PairParser(ReleaseParser):
    def __init__(self, path: Path, layout: PairLayout, builder: MatrixBuilder) -> None:
        super().__init__(path, layout.separator, layout.width, builder)
        self.layout = layout

    def score_cells(self, cells: list[str]) -> list[str]:
        return [cells[self.layout.score]]

    def parse(self, data: bytes) -> Store:
        return check_pairs(self.builder, *parse_pairs(data, self.layout))
