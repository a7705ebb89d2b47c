"""Read an entry for a release, from a file or from memory."""

from pathlib import Path
from typing import Any

import numpy as np

from scoring.built.release import Release
from scoring.core.predictions import Predictions
from scoring.formats.predictions.read import read_predictions


def read_entry(path: Path, release: Release) -> Predictions:
    return read_predictions(path, release.genes, release.terms)


def entry_from_memory(scores: Any, release: Release) -> Predictions:
    return Predictions("NumPy array", np.asarray(scores), np.ones(len(release.terms), bool), listed=scores.size)
