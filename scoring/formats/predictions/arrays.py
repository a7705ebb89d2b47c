"""Read predictions from NumPy's and SciPy's arrays, in memory or as .npy and .npz. Nothing is ever unpickled."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
lazy from scipy import sparse

from scoring.core.axis import Axis
from scoring.core.predictions import Predictions
from scoring.core.scores import Matrix, Scores
from scoring.errors import InputError
from scoring.formats.predictions.matrix import BatchRowError, MatrixBuilder, ScoreCells, check_range
from scoring.limits import Limit
from scoring.threads import threaded_map

DENSE_FORM, SPARSE_FORM = "NumPy array", "sparse matrix"
ROWS_AT_ONCE = 256
# A value and two 64-bit indices: the most that a sparse matrix needs for one cell.
MOST_BYTES_PER_CELL = 24


def read_npy(path: Path, genes: Axis, terms: Axis) -> Predictions:
    try:
        scores = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except Exception as error:  # The header is Python source, and its parser raises many kinds.
        raise InputError(f"this is not a whole .npy array of numbers ({error})", path) from None
    return read_dense(scores, genes, terms, path)


def read_dense(scores: Matrix, genes: Axis, terms: Axis, path: Path | None = None) -> Predictions:
    _check_array(scores.shape, scores.dtype, genes, terms, path)

    def check_rows(start: int) -> None:
        try:
            check_range(scores[start : start + ROWS_AT_ONCE])
        except BatchRowError as error:
            row = start + error.row
            raise InputError(f"row {row + 1} ({genes.names[row]}): {error}", path) from None

    list(threaded_map(check_rows, range(0, len(genes), ROWS_AT_ONCE)))
    return Predictions(DENSE_FORM, Scores.of(scores), np.ones(len(terms), bool), listed=scores.size)


def holds_arrays(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return any(name.endswith(".npy") for name in archive.namelist())
    except zipfile.BadZipFile, NotImplementedError, OSError, UnicodeError:
        return False


def read_npz(path: Path, genes: Axis, terms: Axis) -> Predictions:
    return read_sparse(_load_sparse(path, genes, terms), genes, terms, path)


def read_sparse(matrix: Any, genes: Axis, terms: Axis, path: Path | None = None) -> Predictions:
    _check_array(matrix.shape, matrix.dtype, genes, terms, path)
    matrix, builder = matrix.tocoo(), MatrixBuilder(SPARSE_FORM, genes, terms)
    try:
        check_range(matrix.data)
        scores = ScoreCells(matrix.data.astype(np.float64), None)
        builder.add_pairs(matrix.row.astype(np.int64), matrix.col.astype(np.int64), scores)
    except BatchRowError as error:
        row = matrix.row[error.row]
        raise InputError(f"row {row + 1} ({genes.names[row]}): {error}", path) from None
    return builder.finish()


def _load_sparse(path: Path, genes: Axis, terms: Axis) -> Any:
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if "format.npy" not in archive.namelist():
            cause = "this .npz is no sparse matrix; write it with scipy.sparse.save_npz, or use numpy.save"
            raise InputError(cause, path)
    Limit.UNPACKED_BYTES.check(unpacked, path)
    if unpacked > MOST_BYTES_PER_CELL * len(genes) * len(terms) + (1 << 20):
        raise InputError("this matrix holds more cells than the release has pairs", path)
    try:
        matrix: Any = sparse.load_npz(path)
        _check_array(matrix.shape, matrix.dtype, genes, terms, path)
        if hasattr(matrix, "check_format"):
            # SciPy's compiled code trusts the indices.
            matrix.check_format(full_check=True)
        return matrix.tocoo()
    except InputError:
        raise
    except Exception as error:  # zipfile, NumPy and SciPy each raise several kinds.
        raise InputError(f"the sparse matrix is cut off or damaged ({error})", path) from None


def _check_array(shape: tuple[int, ...], dtype: np.dtype[Any], genes: Axis, terms: Axis, path: Path | None) -> None:
    expected = (len(genes), len(terms))
    if shape != expected:
        hint = "; transpose it" if shape[::-1] == expected else ""
        raise InputError(f"the shape is {shape}, but the release's genes × terms are {expected}{hint}", path)
    if dtype.kind not in "fiub":
        raise InputError(f"the array holds {dtype}, not real numbers", path)
