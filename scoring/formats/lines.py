"""Pick lines out of a block of text without a Python loop."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
lazy from pyarrow import compute

from scoring.core.arrays import Bools, Ints
from scoring.formats.text import Block


@dataclass(frozen=True)
class Lines:
    numbers: Ints
    texts: pa.Array
    """Each with its line feed."""

    @classmethod
    def of(cls, *blocks: Block) -> Lines:
        data = b"".join(block.data for block in blocks)
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
        buffers = [None, pa.py_buffer(np.append(0, ends)), pa.py_buffer(data)]
        numbers = np.concatenate([np.arange(block.first_line, block.last_line + 1) for block in blocks])
        return cls(numbers, pa.Array.from_buffers(pa.large_binary(), len(ends), buffers))

    def __len__(self) -> int:
        return len(self.numbers)

    def split(self, pattern: bytes) -> tuple[Lines, Lines]:
        """The lines that start with the pattern, which is in RE2's syntax, and the others."""
        found = compute.match_substring_regex(self.texts, b"^(?:%b)" % pattern)
        bits = np.frombuffer(found.buffers()[1] or b"", np.uint8)
        mask: Bools = np.unpackbits(bits, count=len(self), bitorder="little").view(bool)
        return (
            Lines(self.numbers[mask], self.texts.filter(found)),
            Lines(self.numbers[~mask], self.texts.filter(compute.invert(found))),
        )

    def followed_by(self, blocks: list[Block]) -> Lines:
        if not blocks:
            return self
        more = Lines.of(*blocks)
        return Lines(np.append(self.numbers, more.numbers), pa.concat_arrays([self.texts, more.texts]))

    def joined(self, start: int = 0, stop: int | None = None) -> bytes:
        if not len(self):
            return b""
        _, offsets, data = self.texts.buffers()
        bounds = np.frombuffer(offsets, np.int64)
        return bytes(data[bounds[start] : bounds[len(self) if stop is None else stop]].to_pybytes())
