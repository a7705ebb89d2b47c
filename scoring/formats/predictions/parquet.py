"""Read predictions from Parquet, dense or as gene, term and score."""

import threading
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from scoring.core.axis import UNKNOWN, Axis
from scoring.core.predictions import Predictions
from scoring.errors import InputError, quoted
from scoring.formats.predictions.matrix import (
    Ancestors,
    BatchRowError,
    MatrixBuilder,
    ScoreCells,
    check_genes,
    check_pairs,
    check_range,
    column_positions,
)
from scoring.limits import Limit
from scoring.threads import threaded_map

PAIRS_AT_ONCE = 1 << 20
DENSE_CELLS_AT_ONCE = 1 << 19


def read_parquet(path: Path, genes: Axis, terms: Axis, ancestors: Ancestors) -> Predictions:
    try:
        file = parquet.ParquetFile(path)
        Limit.CELLS.check(file.metadata.num_rows * max(file.metadata.num_columns - 2, 1), path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        Limit.UNPACKED_BYTES.check(sum(group.total_byte_size for group in groups), path)
        names, numbers = _split_columns(file.schema_arrow)
        if len(names) == 2 and len(numbers) == 1:
            form, rows = "Parquet: gene, term, score", file.metadata.num_rows
            builder = MatrixBuilder(form, genes, terms, ancestors, expected_pairs=rows)
            return _read_pairs(path, names, numbers[0], builder)
        if len(names) == 1 and numbers:
            return _read_dense(path, file, names[0], numbers, genes, terms, ancestors)
    except BatchRowError as error:
        raise InputError(f"row {error.row + 1}: {error}", path) from None
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"the Parquet file is cut off or damaged ({error})", path) from None
    except ValueError as error:
        raise InputError(str(error), path) from None
    cause = "expected one column of names and columns of scores, or the three columns gene, term and score"
    raise InputError(f"{cause}, but found {len(names)} of text and {len(numbers)} of numbers", path)


def _split_columns(schema: pa.Schema) -> tuple[list[str], list[str]]:
    names, numbers = [], []
    for column in schema:
        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        if kind in (pa.string(), pa.large_string(), pa.string_view()):
            names.append(column.name)
        elif not (pa.types.is_floating(kind) or pa.types.is_integer(kind) or kind in (pa.null(), pa.bool_())):
            raise ValueError(f"the column {quoted(column.name)} holds {kind}, not scores")
        elif not column.name.startswith("__index_level_"):
            numbers.append(column.name)
    return names, numbers


def _read_pairs(path: Path, names: list[str], score: str, builder: MatrixBuilder) -> Predictions:
    for batch in parquet.ParquetFile(path, read_dictionary=names).iter_batches(PAIRS_AT_ONCE, columns=[*names, score]):
        start = builder.cells_read
        first, second = (batch[name] for name in names)
        if start == 0 and builder.genes.position(str(second[0])) != UNKNOWN:
            names, first, second = names[::-1], second, first
        try:
            check_pairs(builder, first, second, batch[score].cast(pa.float64()))()
        except BatchRowError as error:
            raise BatchRowError(str(error), start + error.row) from None
        builder.check_limits(path)
    return builder.finish()


def _read_dense(
    path: Path, file: parquet.ParquetFile, key: str, header: list[str], genes: Axis, terms: Axis, ancestors: Ancestors
) -> Predictions:
    """Parquet keeps each column together, so the table is taken as its transpose: a column is a row."""
    by_term = bool((genes.positions(header) != UNKNOWN).any())
    builder = MatrixBuilder("Parquet: dense table", genes, terms, ancestors, terms_are_rows=not by_term)
    (Limit.TERMS if by_term else Limit.GENES).check(file.metadata.num_rows, path)
    names = [name or "" for name in file.read([key])[key].to_pylist()]
    try:
        columns = column_positions(header, genes if by_term else terms, are_genes=by_term)
    except BatchRowError as error:
        raise ValueError(f"the column {error}") from None
    rows = column_positions(names, terms if by_term else genes, are_genes=False, place="names two rows")
    if not by_term:
        check_genes(rows, names)
    outside, term_names = (rows, names) if by_term else (columns, header)
    builder.note_outside(term_names[index] for index in np.flatnonzero(outside == UNKNOWN))
    step, readers = max(DENSE_CELLS_AT_ONCE // max(len(names), 1), 1), threading.local()

    def read_columns(start: int) -> tuple[slice, ScoreCells]:
        if not hasattr(readers, "file"):
            readers.file = parquet.ParquetFile(path, metadata=file.metadata, pre_buffer=False)
        table = readers.file.read(header[start : start + step], use_threads=False)
        values, blank = ScoreCells.of(
            pa.concat_arrays([_as_doubles(part) for one in table.columns for part in one.chunks])
        )
        shape = (table.num_columns, len(names))
        check_range(values.reshape(shape).T)
        cells = ScoreCells(values.reshape(shape), None if blank is None else blank.reshape(shape))
        return slice(start, start + step), cells

    for some, scores in threaded_map(read_columns, range(0, len(header) if names else 0, step)):
        builder.add_rows(columns[some], rows, scores, names if by_term else header[some])
    return builder.finish()


def _as_doubles(column: pa.Array) -> pa.Array:
    return column if column.type == pa.float64() else column.cast(pa.float64())
