"""Read predictions from a pandas DataFrame. A missing value is a blank cell, as in the files that pandas writes."""

import numpy as np
import pandas as pd
import pyarrow as pa

from scoring.core.axis import UNKNOWN, Axis
from scoring.core.predictions import Predictions
from scoring.core.scores import Scores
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

CELLS_AT_ONCE = 1 << 20
PAIR_COLUMNS = ("gene", "term", "score")


def read_frame(frame: pd.DataFrame, genes: Axis, terms: Axis, ancestors: Ancestors) -> Predictions:
    headings = [str(name).strip().lower() for name in frame.columns]
    try:
        if all(headings.count(name) == 1 for name in PAIR_COLUMNS):
            three = frame.iloc[:, [headings.index(name) for name in PAIR_COLUMNS]]
            return _read_pairs(three, MatrixBuilder("DataFrame: gene, term, score", genes, terms, ancestors))
        if headings[:1] in (["gene"], ["term"]):
            frame = frame.set_index(frame.columns[0])
        return _read_table(frame, genes, terms, ancestors)
    except BatchRowError as error:
        raise InputError(f"row {error.row + 1}: {error}") from None
    except ValueError as error:
        raise InputError(str(error)) from None


def _check_numbers(frame: pd.DataFrame) -> None:
    for name, kind in frame.dtypes.items():
        if kind.kind not in "fiub":
            hint = "put the genes in the index, or give the columns gene, term and score"
            raise ValueError(f"the column {quoted(str(name))} holds {kind}, not scores; {hint}")


def _read_pairs(frame: pd.DataFrame, builder: MatrixBuilder) -> Predictions:
    _check_numbers(frame.iloc[:, 2:])
    genes, terms = (pa.array(_names(frame.iloc[:, at])) for at in range(2))
    scores = pa.array(frame.iloc[:, 2].to_numpy(np.float64, na_value=np.nan), from_pandas=True)
    check_pairs(builder, genes, terms, scores)()
    return builder.finish()


def _names(column: pd.Series) -> pd.Series:
    return column.astype("string").fillna("").astype("category")


def _read_table(frame: pd.DataFrame, genes: Axis, terms: Axis, ancestors: Ancestors) -> Predictions:
    _check_numbers(frame)
    if (genes.positions(map(str, frame.columns)) != UNKNOWN).any():
        frame = frame.T
    names, header = list(map(str, frame.index)), list(map(str, frame.columns))
    rows, columns = genes.positions(names), column_positions(header, terms, are_genes=False)
    check_genes(rows, names)
    values, form = frame.to_numpy(), "DataFrame: dense table"
    if values.dtype.kind != "f":
        values = frame.to_numpy(np.float64, na_value=np.nan)
    if names == genes.names and header == terms.names and not np.isnan(values.min()):
        check_range(values)
        return Predictions(form, Scores.of(values), np.ones(len(terms), bool), listed=values.size)
    builder = MatrixBuilder(form, genes, terms, ancestors)
    builder.note_outside(header[at] for at in np.flatnonzero(columns == UNKNOWN))
    step = max(CELLS_AT_ONCE // max(len(header), 1), 1)
    for start in range(0, len(names), step):
        some = values[start : start + step].astype(np.float64)
        some[blank := np.isnan(some)] = 0
        try:
            check_range(some)
            builder.add_rows(rows[start : start + step], columns, ScoreCells(some, blank), header)
        except BatchRowError as error:
            raise BatchRowError(str(error), start + error.row) from None
    return builder.finish()
