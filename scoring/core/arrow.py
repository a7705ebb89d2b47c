"""Between pyarrow's arrays and NumPy's. pyarrow's own conversions import pandas, which costs a quarter of a second."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa


def as_numpy(array: pa.Array) -> tuple[np.ndarray[Any, Any], np.ndarray[Any, Any] | None]:
    """A numeric array's values, and a mask of its nulls if it has any. The values under it are junk."""
    validity, data = array.buffers()
    kind = "f" if pa.types.is_floating(array.type) else "i"
    window = slice(array.offset, array.offset + len(array))
    values = np.frombuffer(data or b"", f"{kind}{array.type.byte_width}", window.stop)[window]
    if not array.null_count:
        return values, None
    return values, np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[window] == 0


def from_numpy(values: np.ndarray[Any, Any]) -> pa.Array:
    # Arrow lays out booleans and the other byte order differently, and cannot write every width.
    if values.dtype not in (np.int32, np.int64, np.float32, np.float64):
        values = values.astype(np.float64)
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def from_names(names: Sequence[str]) -> pa.Array:
    encoded = [name.encode() for name in names]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.Array.from_buffers(pa.string(), len(names), [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))])
