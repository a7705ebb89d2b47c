"""Write a score matrix in the form that the file's ending names."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet
from scipy import sparse

from scoring.core.arrays import Floats
from scoring.core.axis import Axis
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.threads import threaded_map

Writer = Callable[[Path, Floats, Axis, Axis], None]
CELLS_AT_ONCE = 1 << 21


def writer_for(path: Path) -> Writer:
    """Separate from writing, so that a bad ending is refused before a method runs."""
    for ending, write in WRITERS.items():
        if path.name.lower().endswith(ending):
            return write
    raise InputError(f"the name must end in one of {', '.join(WRITERS)}", path)


def write_predictions(path: Path, scores: Floats, genes: Axis, terms: Axis) -> None:
    with whole_or_nothing(path) as draft:
        writer_for(path)(draft, scores, genes, terms)


def _table(scores: Floats, genes: list[str], terms: Axis) -> pa.Table:
    return pa.table([genes, *np.ascontiguousarray(scores.T)], names=["gene", *terms.names])


def _write_text(separator: str, codec: str | None, path: Path, scores: Floats, genes: Axis, terms: Axis) -> None:
    step = max(CELLS_AT_ONCE // len(terms), 1)

    def render(start: int) -> pa.Buffer:
        sink, rows = pa.BufferOutputStream(), slice(start, start + step)
        options = csv.WriteOptions(
            include_header=start == 0, delimiter=separator, quoting_style="none", quoting_header="none"
        )
        csv.write_csv(_table(scores[rows], genes.names[rows], terms), sink, options)
        # Both gzip and zstd allow one stream after another, so parts are packed in parallel too.
        return pa.Codec(codec, 1).compress(sink.getvalue()) if codec else sink.getvalue()

    with path.open("wb") as file:
        file.writelines(threaded_map(render, range(0, len(genes), step)))


def _write_npy(path: Path, scores: Floats, genes: Axis, terms: Axis) -> None:
    with path.open("wb") as file:
        np.save(file, scores)


def _write_npz(path: Path, scores: Floats, genes: Axis, terms: Axis) -> None:
    # One stored zero marks a term without any other score as attempted, as it is in the dense forms.
    stored = scores != 0
    stored[0] |= ~stored.any(axis=0)
    with path.open("wb") as file:
        sparse.save_npz(file, sparse.coo_array((scores[stored], stored.nonzero()), shape=scores.shape).tocsr())


def _write_parquet(path: Path, scores: Floats, genes: Axis, terms: Axis) -> None:
    parquet.write_table(_table(scores, genes.names, terms), path, use_dictionary=False)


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
