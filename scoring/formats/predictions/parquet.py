"""Read predictions from Parquet, dense or as gene, term and score."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from scoring.errors import InputError, quoted
from scoring.formats.axis import UNKNOWN, Axis
from scoring.formats.predictions.matrix import (
    EntryError,
    MatrixBuilder,
    Predictions,
    Scores,
    check_genes,
    check_pairs,
    check_range,
    column_positions,
)
from scoring.limits import Limit

PAIRS_AT_ONCE = 1 << 20
DENSE_CELLS_AT_ONCE = 1 << 23


def read_parquet(path: Path, genes: Axis, terms: Axis) -> Predictions:
    try:
        file = parquet.ParquetFile(path)
        Limit.CELLS.check(file.metadata.num_rows * max(file.metadata.num_columns - 2, 1), path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        Limit.UNPACKED_BYTES.check(sum(group.total_byte_size for group in groups), path)
        names, numbers = _split_columns(file.schema_arrow)
        if len(names) == 2 and len(numbers) == 1:
            return _read_pairs(parquet.ParquetFile(path, read_dictionary=names), names, numbers[0], genes, terms)
        if len(names) == 1 and numbers:
            return _read_dense(file, names[0], numbers, genes, terms)
    except EntryError as error:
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


def _batches(file: parquet.ParquetFile, rows: int, columns: list[str]) -> Iterator[tuple[int, pa.RecordBatch]]:
    start = 0
    for batch in file.iter_batches(rows, columns=columns):
        yield start, batch
        start += batch.num_rows


def _read_pairs(file: parquet.ParquetFile, names: list[str], score: str, genes: Axis, terms: Axis) -> Predictions:
    builder = MatrixBuilder("Parquet: gene, term, score", genes, terms)
    for start, batch in _batches(file, PAIRS_AT_ONCE, [*names, score]):
        first, second = (batch[name] for name in names)
        if start == 0 and genes.position(str(second[0])) != UNKNOWN:
            names, first, second = names[::-1], second, first
        try:
            check_pairs(builder, first, second, batch[score].cast(pa.float64()))()
        except EntryError as error:
            raise EntryError(str(error), start + error.row) from None
    return builder.finish()


def _read_dense(file: parquet.ParquetFile, key: str, header: list[str], genes: Axis, terms: Axis) -> Predictions:
    by_term = bool((genes.positions(header) != UNKNOWN).any())
    builder = MatrixBuilder("Parquet: dense table", genes, terms, terms_are_rows=by_term)
    try:
        columns = column_positions(header, genes if by_term else terms, are_genes=by_term)
    except EntryError as error:
        raise ValueError(f"the column {error}") from None
    builder.ignore_terms(header[index] for index in np.flatnonzero(columns == UNKNOWN))
    for start, batch in _batches(file, max(DENSE_CELLS_AT_ONCE // len(header), 1), [key, *header]):
        names = [name or "" for name in batch[key].to_pylist()]
        rows = (terms if by_term else genes).positions(names)
        stacked = pa.concat_arrays([_as_doubles(column) for column in batch.select(header).columns])
        values, blank = Scores.of(stacked)
        shape = (len(header), len(names))
        scores = Scores(values.reshape(shape).T, None if blank is None else blank.reshape(shape).T)
        try:
            check_range(scores.values)
            if not by_term:
                check_genes(rows, names)
            builder.ignore_terms(names[index] for index in np.flatnonzero(rows == UNKNOWN))
            builder.add_rows(rows, columns, scores)
        except EntryError as error:
            raise EntryError(str(error), start + error.row) from None
    return builder.finish()


def _as_doubles(column: pa.Array) -> pa.Array:
    return column if column.type == pa.float64() else column.cast(pa.float64())
