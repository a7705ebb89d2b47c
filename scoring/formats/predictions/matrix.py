"""Build the score matrix, under the rules that every form of prediction file shares."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from scoring.core.arrays import Bools, Floats, Ints, spans
from scoring.core.arrow import as_numpy
from scoring.core.axis import UNKNOWN, Axis
from scoring.core.predictions import Predictions
from scoring.core.scores import Scores
from scoring.errors import quoted
from scoring.formats.filler import check_filler
from scoring.formats.predictions.pair_store import PairStore
from scoring.limits import Limit

EXAMPLES = 5
Store = Callable[[], None]
Ancestors = Callable[[str], list[int]]
"""From the name of a term outside the challenge, the challenge's terms that its scores propagate to."""


def no_ancestors(name: str) -> list[int]:
    return []


class BatchRowError(ValueError):
    """A flaw in one of a batch of rows. The reader knows which line of the file that is."""

    def __init__(self, cause: str, row: int) -> None:
        super().__init__(cause)
        self.row = row


class ScoreCells(NamedTuple):
    """Cells with blanks set to zero; `blank` is None if there are none."""

    values: Floats
    blank: Bools | None

    @classmethod
    def of(cls, cells: pa.Array) -> ScoreCells:
        values, blank = as_numpy(cells)
        return cls(values if blank is None else np.where(blank, 0.0, values), blank)

    def listed(self) -> Bools:
        return np.ones(self.values.shape, bool) if self.blank is None else ~self.blank


def check_range(values: np.ndarray[Any, Any]) -> None:
    # Written so that NaN fails too.
    if values.size and not (values.min() >= 0 and values.max() <= 1):
        place = np.unravel_index(np.argmin((values >= 0) & (values <= 1)), values.shape)
        value = float(values[place])
        cause = "is not a number" if np.isnan(value) else "is outside [0, 1]"
        raise BatchRowError(f"the score {value} {cause}", int(place[0]))


def unknown_gene(name: str) -> str:
    # Only the release is consulted, so a real identifier gets the same answer as a typo.
    return f"{quoted(name)} is not a gene of this release; use the names in its genes.tsv"


def check_genes(positions: Ints, names: Any) -> None:
    if (positions == UNKNOWN).any():
        row = int(np.argmax(positions == UNKNOWN))
        raise BatchRowError(unknown_gene(str(names[row])), row)


class MatrixBuilder:
    """Collects batches of rows or of pairs, and refuses a pair that comes with two scores."""

    def __init__(
        self,
        form: str,
        genes: Axis,
        terms: Axis,
        ancestors: Ancestors = no_ancestors,
        *,
        terms_are_rows: bool = False,
        expected_pairs: int = 0,
    ) -> None:
        self.genes, self.terms, self.ancestors, self.terms_are_rows = genes, terms, ancestors, terms_are_rows
        shape = (len(genes), len(terms))
        nothing = Scores.at_places(shape, np.empty(0, np.int64), np.empty(0))
        self.predictions = Predictions(form, nothing, np.zeros(len(terms), bool))
        self._pairs, self._inherited = PairStore(shape, expected_pairs), PairStore(shape)
        self._heirs_of: tuple[list[str], Ints, Ints] | None = None
        self.cells_read = 0
        self._rows_read = 0
        self._row_seen = np.zeros(len(terms if terms_are_rows else genes), bool)
        self._gene_paired = np.zeros(len(genes), bool)
        self._outside_terms: set[str] = set()

    def add_rows(self, rows: Ints, columns: Ints, cells: ScoreCells, term_names: list[str]) -> None:
        """Add rows of a dense table. UNKNOWN marks a term outside the challenge."""
        found = self.predictions
        if found.scores.sparse:
            # The file's own orientation makes every write a contiguous one.
            found.scores = Scores.of(np.zeros(found.scores.shape, order="F" if self.terms_are_rows else "C"))
        grid = found.scores.values.T if self.terms_are_rows else found.scores.values
        genes, terms, by_gene = (
            (columns, rows, cells.values.T) if self.terms_are_rows else (rows, columns, cells.values)
        )
        if len(outside := np.flatnonzero(terms == UNKNOWN)):
            gene, term = ((by_gene[:, outside] > 0) & (genes != UNKNOWN)[:, None]).nonzero()
            self.inherit(genes[gene], outside[term], term_names, by_gene[gene, outside[term]])
        listed = cells.listed()
        self.cells_read += listed.size
        self._rows_read += len(rows)
        total = int(np.count_nonzero(listed))
        found.blank_cells += listed.size - total
        values, kept_rows = cells.values, np.flatnonzero(rows != UNKNOWN)
        if len(kept_rows) < len(rows):
            values, listed, rows = values[kept_rows], listed[kept_rows], rows[kept_rows]
        found.ignored_scores += total - int(np.count_nonzero(listed) - np.count_nonzero(listed[:, columns == UNKNOWN]))

        # Repeats go first, or each would be widened to all the release's columns.
        if self._row_seen[rows].any() or len(set(rows.tolist())) < len(rows):
            fresh = self._without_repeats(grid, rows, columns, values, kept_rows)
            values, listed, rows = values[fresh], listed[fresh], rows[fresh]
        if not np.array_equal(columns, np.arange(grid.shape[1])):
            values, listed = _in_release_order(values, listed, columns, grid.shape[1])
        grid[rows] = values
        self._row_seen[rows] = True
        found.listed += int(np.count_nonzero(listed))
        if self.terms_are_rows:
            found.attempted[rows] |= listed.any(axis=1)
        else:
            found.attempted |= listed.any(axis=0)

    def add_pairs(self, genes: Ints, terms: Ints, cells: ScoreCells) -> None:
        found = self.predictions
        listed = cells.listed()
        self.cells_read += listed.size
        self._rows_read += len(genes)
        self._gene_paired[genes] = True
        usable = listed & (terms != UNKNOWN)
        found.blank_cells += len(listed) - int(np.count_nonzero(listed))
        found.ignored_scores += int(np.count_nonzero(listed) - np.count_nonzero(usable))
        values = cells.values
        if not usable.all():
            genes, terms, values = genes[usable], terms[usable], values[usable]

        if clash := self._pairs.add(genes * len(self.terms) + terms, values):
            at, earlier = clash
            cause = self._two_scores(genes[at], terms[at], earlier, values[at])
            raise BatchRowError(cause, int(np.flatnonzero(usable)[at]))
        found.attempted[terms] = True

    def inherit(self, genes: Ints, terms: Ints, names: list[str], values: Floats) -> None:
        """Pass scores of terms outside the challenge up to its own. Here `terms` are places among `names`."""
        if not values.any():
            return
        # Every batch of a dense table comes with the same names.
        if not self._heirs_of or self._heirs_of[0] is not names:
            heirs = [self.ancestors(name) if self.terms.position(name) == UNKNOWN else [] for name in names]
            self._heirs_of = names, np.cumsum([0, *map(len, heirs)]), np.fromiter(chain(*heirs), np.int64)
        _, bounds, all_heirs = self._heirs_of
        rows, at = spans(bounds[terms], np.diff(bounds)[terms])
        self._inherited.add_highest(genes[rows] * len(self.terms) + all_heirs[at], values[rows])

    def note_outside(self, names: Iterable[str]) -> None:
        examples = self.predictions.ignored_terms
        names = list(names)
        self._outside_terms.update(names)
        for name in names:
            if len(examples) == EXAMPLES:
                return
            shown = "".join(filter(str.isprintable, name[:60]))
            if shown and shown not in examples:
                examples.append(shown)

    def check_limits(self, path: Path, line: int | None = None) -> None:
        """In text, `line` is the last one read. A row of a dense table weighs as many lines as it has cells."""
        Limit.CELLS.check(self.cells_read, path, line)
        Limit.TERMS.check(outside := len(self._outside_terms), path, line)
        # Cells beyond the pairs of the names met so far must be repeats.
        if genes := int(np.count_nonzero(self._gene_paired)):
            pairs = genes * (len(self.terms) + outside)
        else:
            rows = int(np.count_nonzero(self._row_seen)) + outside * self.terms_are_rows
            pairs = rows * self.cells_read // max(self._rows_read, 1)
        passed_over = line - self._rows_read if line else 0
        check_filler(passed_over + self.cells_read, min(self.cells_read, pairs), path, line)

    def finish(self) -> Predictions:
        found = self.predictions
        if found.scores.sparse:
            found.scores, found.listed = self._pairs.finish()
        inherited, count = self._inherited.finish()
        if count:
            found.scores = replace(found.scores, inherited=inherited)
        return found

    def _without_repeats(self, grid: Floats, rows: Ints, columns: Ints, values: Floats, numbers: Ints) -> Bools:
        fresh = np.zeros(len(rows), bool)
        fresh[np.unique(rows, return_index=True)[1]] = True
        fresh &= ~self._row_seen[rows]
        columns, values = columns[columns != UNKNOWN], values[:, columns != UNKNOWN]
        grid[np.ix_(rows[fresh], columns)] = values[fresh]
        if (differs := grid[np.ix_(rows, columns)] != values).any():
            index, at = divmod(int(differs.argmax()), len(columns))
            row, column = int(rows[index]), int(columns[at])
            gene, term = (column, row) if self.terms_are_rows else (row, column)
            cause = self._two_scores(gene, term, grid[row, column], values[index, at])
            raise BatchRowError(cause, int(numbers[index]))
        return fresh

    def _two_scores(self, gene: int, term: int, first: float, second: float) -> str:
        return f"{self.genes.names[gene]} has two scores for {self.terms.names[term]}: {first} and {second}"


def check_pairs(builder: MatrixBuilder, genes: pa.Array, terms: pa.Array, scores: pa.Array) -> Store:
    """Check three columns, the names dictionary-encoded, and return the step that stores them."""
    gene_rows, term_columns = builder.genes.column_positions(genes), builder.terms.column_positions(terms)
    check_genes(gene_rows, genes)
    cells = ScoreCells.of(scores)
    check_range(cells.values)
    add = partial(builder.add_pairs, gene_rows, term_columns, cells)
    if not (term_columns == UNKNOWN).any():
        return add
    names = terms.dictionary.to_pylist()
    outside = [name for name in names if builder.terms.position(name) == UNKNOWN]
    if terms.null_count or any(name.strip().lower() in ("", "text") for name in outside):
        row = next(row for row, name in enumerate(terms.to_pylist()) if (name or "").strip().lower() in ("", "text"))
        raise BatchRowError("this row names no term", row)

    def store() -> None:
        builder.note_outside(outside)
        add()
        rows = term_columns == UNKNOWN
        builder.inherit(gene_rows[rows], as_numpy(terms.indices)[0][rows], names, cells.values[rows])

    return store


def column_positions(names: list[str], axis: Axis, *, are_genes: bool, place: str = "heads two columns") -> Ints:
    """Where each column of a dense table belongs. Raises ValueError for a header that cannot be used."""
    positions = axis.positions(names)
    if are_genes:
        named = [index for index, name in enumerate(names) if name]
        check_genes(positions[named], [names[index] for index in named])
    repeated = np.flatnonzero(np.bincount(positions[positions != UNKNOWN]) > 1)
    if len(repeated):
        raise ValueError(f"{axis.names[repeated[0]]} {place}, so its pairs have two scores")
    return positions


def _in_release_order(values: Floats, listed: Bools, columns: Ints, width: int) -> tuple[Floats, Bools]:
    # Gathering columns is several times faster than scattering them.
    source = np.full(width, UNKNOWN)
    source[columns[columns != UNKNOWN]] = np.flatnonzero(columns != UNKNOWN)
    values, listed = values.take(source, axis=1), listed.take(source, axis=1)
    values[:, source == UNKNOWN], listed[:, source == UNKNOWN] = 0, False
    return values, listed
