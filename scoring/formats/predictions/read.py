"""Read a prediction file of any form, told apart by content."""

from pathlib import Path

from scoring.core.axis import Axis
from scoring.core.predictions import Predictions
from scoring.errors import InputError
from scoring.formats.predictions.arrays import holds_arrays, read_npy, read_npz
from scoring.formats.predictions.text import read_text
from scoring.formats.text import ZIP_MAGIC, leading_bytes
from scoring.limits import Limit
lazy from scoring.formats.predictions.parquet import read_parquet


def read_predictions(path: Path, genes: Axis, terms: Axis) -> Predictions:
    start = leading_bytes(path)
    Limit.UPLOAD_BYTES.check(path.stat().st_size, path)
    if start.startswith(b"\x93NUMPY"):
        predictions = read_npy(path, genes, terms)
    elif start.startswith(b"PAR1"):
        predictions = read_parquet(path, genes, terms)
    elif start.startswith(ZIP_MAGIC) and holds_arrays(path):
        predictions = read_npz(path, genes, terms)
    else:
        predictions = read_text(path, genes, terms)
    if not predictions.attempted.any():
        raise InputError("no usable score: no pair of this release's genes and terms has one", path)
    return predictions
