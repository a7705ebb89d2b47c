"""Cut a text file of predictions into batches of lines, and parse a batch of gene, term and score in bulk."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scoring.core.arrays import Bools
from scoring.formats.filler import LINES_AT_ONCE
from scoring.formats.numbers import parse_numbers, read_csv
from scoring.formats.predictions.layout import PairLayout
from scoring.formats.tables import REPEATED_TEXT
from scoring.formats.text import Block, count_lines

type Batch = list[Block]


def batched(blocks: Iterable[Block], most: int) -> Iterator[Batch]:
    batch: Batch = []
    for block in blocks:
        if batch and (len(batch) == most or block.first_line - batch[0].first_line >= LINES_AT_ONCE):
            yield batch
            batch = []
        batch.append(block)
    if batch:
        yield batch


def joined(batch: Batch) -> bytes:
    return b"".join(block.data for block in batch)


def split_after(block: Block, line: int) -> tuple[Block, Block]:
    last = min(max(line, block.first_line - 1), block.last_line)
    rest = block.data.split(b"\n", last + 1 - block.first_line)[-1]
    return Block(block.first_line, last, block.data.removesuffix(rest)), Block(last + 1, block.last_line, rest)


def parse_pairs(data: bytes, layout: PairLayout) -> tuple[pa.Array, pa.Array, pa.Array]:
    """The genes and terms, dictionary-encoded, and the scores. Raises ValueError unless each line is one such row."""
    # A comma is a decimal mark only in a score. Names have them too, such as DUR1,2.
    commas = layout.separator != "," and b"," in data
    types = {layout.gene: REPEATED_TEXT, layout.term: REPEATED_TEXT} | ({} if commas else {layout.score: pa.float64()})
    table = read_csv(data, {str(at): types.get(at, pa.binary()) for at in range(layout.width)}, layout.separator)
    if b'"' in data and table.num_rows != count_lines(data):
        raise ValueError("an open quote swallowed lines")
    genes, terms, scores = (table.column(at).chunk(0) for at in (layout.gene, layout.term, layout.score))
    return genes, terms, _with_decimal_commas(scores) if commas else scores


def _with_decimal_commas(cells: pa.Array) -> pa.Array:
    _, offsets, text = cells.buffers()
    ends = np.frombuffer(offsets, np.int32, len(cells) + 1)[1:]
    characters = np.insert(np.frombuffer(text, np.uint8, ends[-1]), ends, ord("\n"))
    replace_where(characters, characters == ord(","), ",", ".")
    return parse_numbers(characters)


def replace_where(characters: NDArray[np.uint8], where: Bools, old: str, new: str) -> None:
    # Adding is several times faster than assigning through a mask.
    characters += where.view(np.uint8) * np.uint8((ord(new) - ord(old)) % 256)
