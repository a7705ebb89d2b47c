"""See pyarrow's arrays as NumPy's."""

from typing import Any

import numpy as np
import pyarrow as pa


def as_numpy(array: pa.Array) -> tuple[np.ndarray[Any, Any], np.ndarray[Any, Any] | None]:
    """A numeric array's values, and a mask of its nulls if it has any. The values under it are junk.

    `Array.to_numpy` imports pandas wherever that is installed, which costs a quarter of a second.
    """
    validity, data = array.buffers()
    kind = "f" if pa.types.is_floating(array.type) else "i"
    window = slice(array.offset, array.offset + len(array))
    values = np.frombuffer(data or b"", f"{kind}{array.type.byte_width}", window.stop)[window]
    if not array.null_count:
        return values, None
    return values, np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[window] == 0
