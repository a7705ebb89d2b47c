"""Read predictions in any form. Files are told apart by content."""

import sys
from pathlib import Path

import numpy as np

from scoring.core.axis import Axis
from scoring.core.predictions import Predictions
from scoring.errors import InputError
from scoring.formats.predictions.arrays import holds_arrays, read_dense, read_npy, read_npz, read_sparse
from scoring.formats.predictions.matrix import Ancestors, no_ancestors
from scoring.formats.predictions.text import read_text
from scoring.formats.text import ZIP_MAGIC, leading_bytes
from scoring.limits import Limit
lazy from scoring.formats.predictions.frames import read_frame
lazy from scoring.formats.predictions.parquet import read_parquet


def read_predictions(path: Path, genes: Axis, terms: Axis, ancestors: Ancestors = no_ancestors) -> Predictions:
    start = leading_bytes(path)
    Limit.UPLOAD_BYTES.check(path.stat().st_size, path)
    if start.startswith(b"\x93NUMPY"):
        predictions = read_npy(path, genes, terms)
    elif start.startswith(b"PAR1"):
        predictions = read_parquet(path, genes, terms, ancestors)
    elif start.startswith(ZIP_MAGIC) and holds_arrays(path):
        predictions = read_npz(path, genes, terms)
    else:
        predictions = read_text(path, genes, terms, ancestors)
    return _usable(predictions, path)


def read_in_memory(value: object, genes: Axis, terms: Axis, ancestors: Ancestors = no_ancestors) -> Predictions:
    if isinstance(value, np.ndarray):
        return read_dense(np.asarray(value), genes, terms)
    # Whoever holds a value of these libraries has imported them, and nobody else should wait for that.
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
        return _usable(read_sparse(value, genes, terms))
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame):
        return _usable(read_frame(value, genes, terms, ancestors))
    raise InputError(f"expected a NumPy array, a SciPy sparse array or a DataFrame, not {type(value).__name__}")


def _usable(predictions: Predictions, path: Path | None = None) -> Predictions:
    if not predictions.attempted.any():
        raise InputError("no usable score: no pair of this release's genes and terms has one", path)
    return predictions
