"""A parsed entry, kept so that its file is read only once: a zip of arrays, none of them pickled."""

import json
import zipfile
from pathlib import Path

import numpy as np
from numpy.lib.format import read_array, write_array

from scoring.core.axis import Axis
from scoring.core.predictions import Predictions
from scoring.core.scores import Matrix, Scores
from scoring.errors import InputError
from scoring.files import whole_or_nothing

# Raise this when the layout changes, or when a file would be read into other scores.
VERSION = 1
RECEIPT_FIELDS = ("form", "listed", "blank_cells", "ignored_scores", "ignored_terms")


def write_stored(path: Path, predictions: Predictions) -> None:
    arrays = {"attempted": predictions.attempted}
    for name, scores in (("own", predictions.scores), ("inherited", predictions.scores.inherited)):
        if scores:
            arrays[name] = scores.values
            if scores.places is not None:
                # Gaps pack far better than places.
                arrays[f"{name} gaps"] = np.diff(scores.places, prepend=0)
    receipt = {name: getattr(predictions, name) for name in RECEIPT_FIELDS}
    about = {"version": VERSION, "shape": predictions.scores.shape, "receipt": receipt}
    with whole_or_nothing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_ZSTANDARD, compresslevel=1) as file:
        file.writestr("entry.json", json.dumps(about))
        for name, array in arrays.items():
            with file.open(name, "w", force_zip64=True) as member:
                write_array(member, array, allow_pickle=False)


def read_stored(path: Path, genes: Axis, terms: Axis) -> Predictions:
    shape, arrays = (len(genes), len(terms)), dict[str, Matrix]()

    def scores(name: str, inherited: Scores | None = None) -> Scores:
        gaps = arrays.get(f"{name} gaps")
        return Scores(shape, arrays[name], None if gaps is None else gaps.cumsum(), inherited)

    try:
        with zipfile.ZipFile(path) as file:
            about = json.loads(file.read("entry.json"))
            if (about["version"], tuple(about["shape"])) != (VERSION, shape):
                raise InputError("this entry was stored by another version, or for another release", path)
            for name in file.namelist()[1:]:
                with file.open(name) as member:
                    arrays[name] = read_array(member, allow_pickle=False)
        own = scores("own", scores("inherited") if "inherited" in arrays else None)
        return Predictions(scores=own, attempted=arrays["attempted"], **about["receipt"])
    except InputError:
        raise
    except Exception as error:  # zipfile, zstd and NumPy each raise several kinds.
        raise InputError(f"this stored entry is missing, cut off or damaged ({error})", path) from None
