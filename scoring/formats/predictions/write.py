"""Write scores in the form that the file's ending names. Sparse ones are written as pairs, except in .npy."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.lib.format import write_array_header_1_0
from pyarrow import csv, parquet
lazy from scipy import sparse

from scoring.core.arrays import Floats, Ints
from scoring.core.arrow import from_names, from_numpy
from scoring.core.axis import Axis
from scoring.core.predictions import Predictions
from scoring.core.scores import Matrix, Scores
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.threads import threaded_map

Writer = Callable[[Path, Predictions, Axis, Axis], None]
CELLS_AT_ONCE = 1 << 21


def writer_for(path: Path) -> Writer:
    """Separate from writing, so that a bad ending is refused before a method runs."""
    for ending, write in WRITERS.items():
        if path.name.lower().endswith(ending):
            return write
    raise InputError(f"the name must end in one of {', '.join(WRITERS)}", path)


def write_predictions(path: Path, entry: Predictions | Matrix, genes: Axis, terms: Axis) -> None:
    if not isinstance(entry, Predictions):
        entry = Predictions("", Scores.of(entry), np.ones(len(terms), bool))
    if entry.scores.inherited:
        cause = "scores of terms outside the challenge are not written, so Fmax and Smin may change"
        warnings.warn(f"{cause}; to keep them, save the table itself, as with DataFrame.to_parquet", stacklevel=2)
    with whole_or_nothing(path) as draft:
        writer_for(path)(draft, entry, genes, terms)


def _pairs(entry: Predictions) -> tuple[Ints, Ints, Floats]:
    """One zero marks a term without any other score as attempted, as it is in the dense forms."""
    genes, terms, values = entry.scores.nonzero
    empty = np.flatnonzero(entry.attempted & (np.bincount(terms, minlength=len(entry.attempted)) == 0))
    return np.append(genes, 0 * empty), np.append(terms, empty), np.append(values, np.zeros(len(empty), values.dtype))


def _pair_table(entry: Predictions, genes: Axis, terms: Axis) -> pa.Table:
    rows, columns, values = _pairs(entry)
    names = [
        pa.DictionaryArray.from_arrays(from_numpy(places), from_names(axis.names))
        for places, axis in ((rows, genes), (columns, terms))
    ]
    return pa.Table.from_arrays([*names, from_numpy(values)], ["gene", "term", "score"])


def _dense_table(entry: Predictions, genes: Axis, terms: Axis, rows: slice = slice(None)) -> pa.Table:
    columns, attempted = np.ascontiguousarray(entry.dense()[rows].T), np.flatnonzero(entry.attempted).tolist()
    cells = [from_names(genes.names[rows]), *(from_numpy(columns[term]) for term in attempted)]
    return pa.Table.from_arrays(cells, ["gene", *(terms.names[term] for term in attempted)])


def _write_text(separator: str, codec: str | None, path: Path, entry: Predictions, genes: Axis, terms: Axis) -> None:
    pairs = _pair_table(entry, genes, terms) if entry.scores.sparse else None
    count, width = (len(genes), len(terms)) if pairs is None else pairs.shape
    step = max(CELLS_AT_ONCE // width, 1)
    quoting = "needed" if any(separator in name for name in genes.names) else "none"

    def render(start: int) -> pa.Buffer:
        sink, rows = pa.BufferOutputStream(), slice(start, start + step)
        options = csv.WriteOptions(
            include_header=start == 0, delimiter=separator, quoting_style=quoting, quoting_header="none"
        )
        csv.write_csv(_dense_table(entry, genes, terms, rows) if pairs is None else pairs[rows], sink, options)
        # Both gzip and zstd allow one stream after another, so parts are packed in parallel too.
        return pa.Codec(codec, 1).compress(sink.getvalue()) if codec else sink.getvalue()

    with path.open("wb") as file:
        file.writelines(threaded_map(render, range(0, count, step)))


def _write_npy(path: Path, entry: Predictions, genes: Axis, terms: Axis) -> None:
    with path.open("wb") as file:
        if not entry.scores.sparse:
            np.save(file, entry.dense())
            return
        write_array_header_1_0(
            file, {"descr": np.dtype(float).str, "fortran_order": False, "shape": entry.scores.shape}
        )
        for some in np.array_split(np.arange(len(genes)), len(genes) * len(terms) // CELLS_AT_ONCE + 1):
            file.write(entry.scores.block(some, np.arange(len(terms))).tobytes())


def _write_npz(path: Path, entry: Predictions, genes: Axis, terms: Axis) -> None:
    rows, columns, values = _pairs(entry)
    with path.open("wb") as file:
        sparse.save_npz(file, sparse.coo_array((values, (rows, columns)), shape=entry.scores.shape).tocsr())


def _write_parquet(path: Path, entry: Predictions, genes: Axis, terms: Axis) -> None:
    table = (_pair_table if entry.scores.sparse else _dense_table)(entry, genes, terms)
    parquet.write_table(table, path, use_dictionary=entry.scores.sparse)


WRITERS: dict[str, Writer] = {
    **{
        table + packing: partial(_write_text, separator, codec)
        for table, separator in ((".tsv", "\t"), (".csv", ","), (".txt", "\t"))
        for packing, codec in (("", None), (".gz", "gzip"), (".zst", "zstd"))
    },
    ".npy": _write_npy,
    ".npz": _write_npz,
    ".parquet": _write_parquet,
}
