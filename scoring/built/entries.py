"""Read an entry for a release: from a file, from memory, or as it was stored."""

from functools import partial
from pathlib import Path

from scoring.built.hierarchy import nearest_challenge_terms
from scoring.built.release import Release
from scoring.core.predictions import Predictions
from scoring.formats.predictions.arrays import DENSE_FORM, SPARSE_FORM
from scoring.formats.predictions.read import read_in_memory, read_predictions
from scoring.formats.predictions.stored import read_stored, write_stored


def read_entry(path: Path, release: Release) -> Predictions:
    return read_predictions(path, release.genes, release.terms, partial(nearest_challenge_terms, release))


def entry_from_memory(value: object, release: Release) -> Predictions:
    """From a NumPy array, a SciPy sparse array or a DataFrame, checked as a file is. An array is not copied."""
    return read_in_memory(value, release.genes, release.terms, partial(nearest_challenge_terms, release))


def store_entry(predictions: Predictions, path: Path) -> bool:
    """Keep what `read_entry` gave. False, with nothing written, if its file is as quick to read again."""
    if predictions.form in (DENSE_FORM, SPARSE_FORM):
        return False
    write_stored(path, predictions)
    return True


def load_stored_entry(path: Path, release: Release) -> Predictions:
    """Raises InputError if the file is missing, damaged or of another version. Read the upload again then."""
    return read_stored(path, release.genes, release.terms)
