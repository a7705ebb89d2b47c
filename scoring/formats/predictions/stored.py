"""A parsed entry, kept so that its file is read only once: a zip of packed blocks of numbers."""

import json
import zipfile
from compression import zstd
from pathlib import Path
from typing import Any

import numpy as np

from scoring.core.axis import Axis
from scoring.core.predictions import Predictions
from scoring.core.scores import Matrix, Scores
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.threads import threaded_map

# Raise this when the layout changes, or when a file would be read into other scores.
VERSION = 1
RECEIPT_FIELDS = ("form", "listed", "blank_cells", "ignored_scores", "ignored_terms")
CELLS_AT_ONCE = 1 << 17
# Most scores are written with few decimals. As whole numbers they are smaller, and quicker to pack.
SCALES = {"<u2": 1e4, "<u4": 1e9}


def write_stored(path: Path, predictions: Predictions) -> None:
    arrays = {"attempted": predictions.attempted}
    for name, scores in (("own", predictions.scores), ("inherited", predictions.scores.inherited)):
        if scores:
            arrays[name] = scores.values
            if scores.places is not None:
                # Gaps pack far better than places.
                arrays[f"{name} gaps"] = np.diff(scores.places, prepend=0)
    layouts = {}
    with whole_or_nothing(path) as draft, zipfile.ZipFile(draft, "w") as file:
        for name, array in arrays.items():
            kinds = []
            for at, (kind, packed) in enumerate(threaded_map(_pack, _blocks(array))):
                file.writestr(f"{name}/{at}", packed)
                kinds.append(kind)
            layouts[name] = array.shape, array.dtype.str, "F" if array.flags.fnc else "C", kinds
        receipt = {name: getattr(predictions, name) for name in RECEIPT_FIELDS}
        about = {"version": VERSION, "shape": predictions.scores.shape, "receipt": receipt, "arrays": layouts}
        file.writestr("entry.json", json.dumps(about))


def read_stored(path: Path, genes: Axis, terms: Axis) -> Predictions:
    shape = (len(genes), len(terms))

    def scores(name: str, inherited: Scores | None = None) -> Scores:
        gaps = arrays.get(f"{name} gaps")
        return Scores(shape, arrays[name], None if gaps is None else gaps.cumsum(), inherited)

    try:
        with zipfile.ZipFile(path) as file:
            about = json.loads(file.read("entry.json"))
            if (about["version"], tuple(about["shape"])) != (VERSION, shape):
                raise InputError("this entry was stored by another version, or for another release", path)
            arrays = {name: _unpack(file, name, layout) for name, layout in about["arrays"].items()}
        own = scores("own", scores("inherited") if "inherited" in arrays else None)
        return Predictions(scores=own, attempted=arrays["attempted"], **about["receipt"])
    except InputError:
        raise
    except Exception as error:  # zipfile, zstd and NumPy each raise several kinds.
        raise InputError(f"this stored entry is missing, cut off or damaged ({error})", path) from None


def _blocks(array: Matrix) -> list[Matrix]:
    return np.split(array.ravel("A"), range(CELLS_AT_ONCE, array.size, CELLS_AT_ONCE))


def _pack(block: Matrix) -> tuple[str, bytes]:
    for kind, scale in SCALES.items() if block.dtype == np.float64 else ():
        if all(np.array_equal((whole := np.rint(some * scale)) / scale, some) for some in (block[:64], block)):
            return kind, zstd.compress(whole.astype(kind).data, 1)
    return "exact", zstd.compress(block.data, 1)


def _unpack(file: zipfile.ZipFile, name: str, layout: list[Any]) -> Matrix:
    shape, dtype, order, kinds = layout
    array: Matrix = np.empty(shape, dtype, order)

    def fill(part: tuple[Matrix, str, bytes]) -> None:
        block, kind, packed = part
        data = zstd.decompress(packed)
        block[:] = np.frombuffer(data, kind) / SCALES[kind] if kind in SCALES else np.frombuffer(data, dtype)

    packed = (file.read(f"{name}/{at}") for at in range(len(kinds)))
    list(threaded_map(fill, zip(_blocks(array), kinds, packed, strict=True)))
    return array
